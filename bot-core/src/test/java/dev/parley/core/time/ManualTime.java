package dev.parley.core.time;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Time that passes only when a test says so. Alarms ring on the test's thread. */
public final class ManualTime implements Time {
  private record Waiting(long at, Runnable task, AtomicBoolean cancelled) {}

  private final List<Waiting> alarms = new ArrayList<>();
  private long now;

  public void advance(Duration duration) {
    long end = nanos() + duration.toNanos();
    for (Waiting due = takeDue(end); due != null; due = takeDue(end)) {
      due.task.run();
    }
  }

  public synchronized boolean hasAlarm() {
    return alarms.stream().anyMatch(alarm -> !alarm.cancelled.get());
  }

  @Override
  public synchronized long nanos() {
    return now;
  }

  @Override
  public Instant instant() {
    return Instant.parse("2027-01-01T00:00:00Z").plusNanos(nanos());
  }

  @Override
  public void sleep(Duration duration) {
    advance(duration);
  }

  @Override
  public synchronized Alarm after(Duration delay, Runnable task) {
    Waiting waiting = new Waiting(now + delay.toNanos(), task, new AtomicBoolean());
    alarms.add(waiting);
    return () -> waiting.cancelled.set(true);
  }

  private synchronized Waiting takeDue(long end) {
    alarms.removeIf(alarm -> alarm.cancelled.get());
    Waiting due =
        alarms.stream()
            .filter(alarm -> alarm.at <= end)
            .min(Comparator.comparingLong(Waiting::at))
            .orElse(null);
    alarms.remove(due);
    now = due == null ? end : Math.max(now, due.at);
    return due;
  }
}
