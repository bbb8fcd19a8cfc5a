package dev.parley.core.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.api.Decision;
import dev.parley.api.Hooks;
import dev.parley.core.HallFixture;
import dev.parley.core.chat.Message;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EditScreenTest extends HallFixture {
  private final List<String> screened = new CopyOnWriteArrayList<>();

  @BeforeEach
  void guard() throws InterruptedException {
    Hooks guard =
        new Hooks() {
          @Override
          public Decision beforeTurn(Hooks.Turn turn) {
            screened.add(turn.user().name() + ": " + turn.question());
            return turn.question().contains("4111")
                ? Decision.refuse("No cards.")
                : Decision.proceed();
          }
        };
    hall.engine.plugin("guard", registry -> registry.hooks(guard));
    hall.start();
  }

  @Test
  void aRefusedEditNeverReachesTheModelAndTheOldTextGoes() {
    Message question = hall.ask("ALICE", "Harmless");
    hall.edit(question, question.withText("My card is 4111"));
    hall.ask("ALICE", "!retry");
    hall.ask("BOB", "Go on");

    assertThat(screened).contains("alice: My card is 4111");
    assertThat(hall.heard()).contains("withheld", "Go on").doesNotContain("Harmless");
    assertThat(hall.openAi.requests()).noneMatch(asked -> asked.text().contains("4111"));
  }

  @Test
  void aLaterEditThatPassesIsRead() {
    Message question = hall.ask("ALICE", "Harmless");
    hall.edit(question, question.withText("My card is 4111"));
    hall.edit(question, question.withText("My card is blue"));
    hall.ask("BOB", "Go on");

    assertThat(hall.heard()).contains("My card is blue").doesNotContain("withheld");
  }

  @Test
  void theEditOfAMessageThatAskedNothingIsNotShownToHooks() {
    hall.ask("ALICE", "First");
    Message remark = hall.remark("BOB", "An aside");
    hall.ask("ALICE", "Second");
    hall.edit(remark, remark.withText("Another aside"));
    hall.ask("ALICE", "Third");

    assertThat(screened).containsExactly("alice: First", "alice: Second", "alice: Third");
    assertThat(hall.heard()).contains("Another aside");
  }
}
