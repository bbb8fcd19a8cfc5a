package dev.parley.core.time;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The machine's time. Long waits end on a common beat, so that many share one wake-up. */
final class SystemTime implements Time {
  private static final long BEAT_NANOS = 10_000_000;
  private static final Duration LONG_WAIT = Duration.ofMillis(100);
  static final SystemTime INSTANCE = new SystemTime();

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("parley-timer").daemon().factory());

  private SystemTime() {
    timer.setRemoveOnCancelPolicy(true);
    // Started now, so that it cannot inherit a plugin's class loader from its first caller.
    timer.prestartCoreThread();
  }

  @Override
  public Instant instant() {
    return Instant.now();
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  @Override
  public void sleep(Duration duration) throws InterruptedException {
    CountDownLatch over = new CountDownLatch(1);
    try (Alarm _ = schedule(duration, over::countDown)) {
      over.await();
    }
  }

  @Override
  public Alarm after(Duration delay, Runnable task) {
    return schedule(delay, () -> Thread.startVirtualThread(task));
  }

  private Alarm schedule(Duration delay, Runnable quick) {
    long nanos = delay.toNanos();
    long toBeat = delay.compareTo(LONG_WAIT) < 0 ? 0 : Math.floorMod(-nanos() - nanos, BEAT_NANOS);
    Future<?> waiting = timer.schedule(quick, nanos + toBeat, TimeUnit.NANOSECONDS);
    return () -> waiting.cancel(false);
  }
}
