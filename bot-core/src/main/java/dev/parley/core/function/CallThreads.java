package dev.parley.core.function;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Platform threads for code that may spin, which on a virtual thread would keep a carrier from
 * every conversation. They are reused, as starting one costs more than most calls do.
 */
public final class CallThreads implements ThreadFactory {
  private static final Duration KEPT_IDLE = Duration.ofSeconds(30);

  private final ClassLoader loader;
  private final ExecutorService pool;

  /** Threads with this name, on which each task finds {@code loader} as the context's. */
  public CallThreads(String name, ClassLoader loader) {
    this.loader = loader;
    this.pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            KEPT_IDLE.toSeconds(),
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name(name).daemon().inheritInheritableThreadLocals(false).factory(),
            // Only a task that has been given up can come after the end.
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** A virtual stand-in for the thread that does the work. An interrupt reaches that work alone. */
  @Override
  public Thread newThread(Runnable work) {
    return Thread.ofVirtual().unstarted(() -> run(work));
  }

  /** Ends each thread once it is idle, and with it what code has left in its thread-locals. */
  public void retire() {
    pool.shutdown();
  }

  private void run(Runnable work) {
    Future<?> running =
        pool.submit(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              work.run();
            });
    try {
      running.get();
    } catch (InterruptedException _) {
      running.cancel(true);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }
}
