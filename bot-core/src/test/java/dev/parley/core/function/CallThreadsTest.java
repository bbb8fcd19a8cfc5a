package dev.parley.core.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.core.time.Cancellation;
import dev.parley.core.time.ManualTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CallThreadsTest {
  private final ClassLoader loader = new ClassLoader() {};
  private final ManualTime time = new ManualTime();

  @AutoClose("retire")
  private final CallThreads threads = new CallThreads("test", loader);

  @Test
  void aThreadIsReusedWithNoTraceOfAnInterruptOrAnotherLoader() throws Exception {
    Thread first =
        run(
            () -> {
              Thread.currentThread().setContextClassLoader(null);
              Thread.currentThread().interrupt();
              return Thread.currentThread();
            });
    await().until(() -> first.getState() == Thread.State.TIMED_WAITING);

    List<Object> second =
        run(
            () -> {
              Thread own = Thread.currentThread();
              return List.of(
                  own, own.isVirtual(), own.isInterrupted(), own.getContextClassLoader());
            });

    assertThat(second).containsExactly(first, false, false, loader);
  }

  @Test
  void workThatIgnoresItsInterruptHoldsUpNoOtherAndEndsItsThreadAfterRetirement() throws Exception {
    CompletableFuture<Thread> stuck = new CompletableFuture<>();
    Semaphore release = new Semaphore(0);
    Callable<Boolean> deaf =
        () -> {
          stuck.complete(Thread.currentThread());
          time.advance(Duration.ofSeconds(1));
          release.acquireUninterruptibly();
          return true;
        };

    assertThatThrownBy(() -> run(deaf)).isInstanceOf(TimeoutException.class);
    assertThat(run(Thread::currentThread)).isNotSameAs(stuck.get());
    threads.retire();
    release.release();

    assertThat(stuck.get().join(Duration.ofSeconds(20))).isTrue();
  }

  private <T> T run(Callable<T> work) throws Exception {
    return new Cancellation(time).run(threads, Duration.ofSeconds(1), work);
  }
}
