package dev.parley.core.time;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Waits for a future in a way that can be interrupted. */
public final class Futures {
  private Futures() {}

  /** The result, or whatever unchecked exception or interrupt took its place. */
  public static <T> T await(Future<T> future) throws InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      switch (requireNonNullElse(e.getCause(), e)) {
        case InterruptedException interrupted -> throw interrupted;
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        default -> throw new IllegalStateException(e);
      }
    }
  }

  /** Begins {@code work} on a virtual thread. */
  public static <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.startVirtualThread(task);
    return task;
  }
}
