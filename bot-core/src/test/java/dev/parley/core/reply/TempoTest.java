package dev.parley.core.reply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.core.pace.Cost;
import dev.parley.core.time.Futures;
import dev.parley.core.time.ManualTime;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TempoTest {
  private final ManualTime time = new ManualTime();
  private final Wall wall = new Wall();
  private final Reply reply = new Reply();
  private final Reply.Draft draft = reply.draft().open();
  private final Tempo tempo = new Tempo(wall, reply, time);

  @Test
  void aRefreshThatIsDueGoesAtOnce() throws InterruptedException {
    assertThat(Futures.await(refreshThatIsDue())).isTrue();
  }

  @Test
  void inACrowdItWaitsForTheNextWordsButNotForLong() throws InterruptedException {
    IntStream.range(0, 200).forEach(_ -> wall.pacer.share(Cost.of(), Cost.of()));

    Future<Boolean> first = waitingRefresh();
    draft.append("More");
    assertThat(Futures.await(first)).isTrue();

    Future<Boolean> second = waitingRefresh();
    time.advance(Duration.ofMillis(250));
    assertThat(Futures.await(second)).isTrue();
  }

  private Future<Boolean> waitingRefresh() {
    Future<Boolean> refresh = refreshThatIsDue();
    await().pollInterval(Duration.ofMillis(2)).until(time::hasAlarm);
    assertThat(refresh).isNotDone();
    return refresh;
  }

  private Future<Boolean> refreshThatIsDue() {
    time.advance(Duration.ofSeconds(1));
    return Futures.start(
        () -> {
          tempo.awaitRefresh(false);
          return true;
        });
  }
}
