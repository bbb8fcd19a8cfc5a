package dev.parley.core.conversation;

import static dev.parley.core.Hall.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.core.Hall;
import dev.parley.core.chat.Message;
import dev.parley.fakes.openai.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static final String SMALL =
      "personas: {default: {context-tokens: 2000}}\nlimits: {turns-per-user-per-hour: 10000}";
  private static final String FILLER = " filler".repeat(120);

  private final Tools tools = new Tools();
  @AutoClose private Hall hall;

  @BeforeEach
  void open(@TempDir Path data) {
    hall = new Hall(data, null);
    hall.engine.functions(tools);
    // A summary that keeps each code word.
    hall.openAi.respondAside(
        asked ->
            Script.text(
                "Words: "
                    + Pattern.compile("code\\w+")
                        .matcher(asked.lastUser())
                        .results()
                        .map(MatchResult::group)
                        .toList()));
  }

  @Test
  void aTitleWaitsForASubjectIsMadeOnceAndOnlyWhereItShows() throws Exception {
    hall.start("").openAi.respondAside(_ -> Script.text("\"Descaling a kettle.\"\nMore"));
    for (String question :
        List.of("Hi", "How do I descale a kettle?", "And how often should that be?")) {
      hall.say("TITLED", "ANA", question);
      hall.ask("ANA", question);
    }

    eventually(
        () ->
            assertThat(hall.platform.titles)
                .containsExactly(Map.entry("TITLED", "Descaling a kettle")));
    assertThat(hall.openAi.asides())
        .singleElement()
        .satisfies(asked -> assertThat(asked.text()).contains("descale"));
  }

  @Test
  void nearTheBudgetASummaryIsMadeWhileAnswersGoOn() throws Exception {
    CountDownLatch written = new CountDownLatch(1);
    hall.start(SMALL).openAi.respondAside(_ -> Script.text("The gist").pause(written));
    hall.ask("ANA", "The oldest");
    for (int turn = 0; turn < 7; turn++) {
      hall.ask("ANA", FILLER);
    }
    eventually(() -> assertThat(hall.openAi.asides()).hasSize(1));
    hall.ask("ANA", "Meanwhile");
    assertThat(hall.heard()).contains("The oldest");

    written.countDown();
    eventually(
        () -> assertThat(hall.select("SELECT first_turn FROM conversations")).doesNotContain("0"));
    hall.ask("ANA", "After");
    assertThat(hall.heard()).contains("The gist", "Meanwhile").doesNotContain("The oldest");
  }

  @Test
  void f26AnOverflowIsMetWithASummaryThatKeepsWebSearchGuarded() throws Exception {
    hall.start("")
        .openAi
        .respond(
            asked -> {
              if (asked.text().length() > 4000) {
                return Script.error(400, "context_length_exceeded", "Too long");
              }
              return asked.lastUser().contains("codeone") && asked.results().isEmpty()
                  ? Script.call("look", "{}")
                  : Script.text("Fine.");
            });
    hall.ask("ANA", "It is codeone");
    for (int turn = 0; turn < 12; turn++) {
      assertThat(hall.replyTo(hall.ask("ANA", FILLER))).isEqualTo("Fine.");
    }

    assertThat(hall.heard()).contains("Words: [codeone]").doesNotContain("a private result");
    assertThat(
            hall.openAi
                .requests()
                .getLast()
                .tool("web_search")
                .orElseThrow()
                .path("external_web_access")
                .asBoolean(true))
        .isFalse();
  }

  @Test
  void aSummaryThatHeldADeletedMessageIsMadeAgainWithoutIt() throws Exception {
    hall.start(SMALL).ask("ANA", "codekept");
    Message secret = hall.ask("ANA", "codesecret");
    for (int turn = 0; turn < 12; turn++) {
      hall.ask("ANA", FILLER);
    }
    assertThat(hall.heard()).contains("Words: [codekept, codesecret]");

    hall.delete(secret);
    hall.ask("ANA", "Well?");
    assertThat(hall.heard()).contains("Words: [codekept]").doesNotContain("codesecret");
    assertThat(hall.select("SELECT content FROM summaries")).containsOnly("Words: [codekept]");
  }

  @Test
  void aFailedSummaryCostsNoAnswerAndIsMadeLater() throws Exception {
    hall.start(SMALL).openAi.respondAside(_ -> Script.error(400, "nope", "No"));
    hall.ask("ANA", "The oldest");
    for (int turn = 0; turn < 10; turn++) {
      assertThat(hall.replyTo(hall.ask("ANA", FILLER))).isEqualTo("Hello.");
    }
    hall.openAi.respondAside(
        asked -> Script.text(asked.text().contains("oldest") ? "The oldest, in short" : "Lost"));

    eventually(
        () -> {
          hall.ask("ANA", "Well?");
          assertThat(hall.heard()).contains("The oldest, in short");
        });
  }

  /** The fake refuses a request in which a call lacks its one result, as F21 and F22 would give. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void f21AnySequenceOfTurnsStopsEditsDeletionsAndTrimsGivesValidRequests(long seed)
      throws Exception {
    Random random = new Random(seed);
    hall.start(SMALL)
        .openAi
        .respond(
            asked -> {
              if (asked.lastUser().contains("stall")) {
                return asked.results().isEmpty()
                    ? Script.call("look", "{}").andCall("write", "{}")
                    : Script.text("Begun").stall();
              }
              return asked.lastUser().contains("call") && asked.results().isEmpty()
                  ? Script.reasoning("Hm").andCall("look", "{}").andCall("look", "{}")
                  : Script.text("Fine.");
            });
    List<Message> live = new ArrayList<>();
    List<String> gone = new ArrayList<>(List.of("nothing yet"));
    for (int move = 0; move < 40; move++) {
      String word = "code" + move + "x";
      int kind = random.nextInt(live.isEmpty() ? 4 : 8);
      switch (kind) {
        case 0 -> live.add(hall.ask("ANA", word + FILLER.repeat(random.nextInt(4))));
        case 1 -> live.add(hall.ask("ANA", word + " call" + FILLER));
        case 2 -> live.add(hall.remark("BEN", word));
        case 3 -> {
          Message stalled = hall.say("C", "ANA", word + " stall");
          eventually(() -> assertThat(hall.buttonsUnder(stalled)).contains("Approve"));
          hall.ask("ANA", "!stop");
          live.add(stalled);
        }
        case 4 -> {
          hall.ask("ANA", "Once more");
          hall.ask("ANA", "!retry");
        }
        default -> {
          Message old = live.remove(random.nextInt(live.size()));
          gone.add(old.text().split(" ")[0]);
          if (kind == 5) {
            live.add(old.withText(word));
            hall.edit(old, live.getLast());
          } else {
            hall.delete(old);
          }
          assertThat(hall.replyTo(hall.ask("ANA", "And now?"))).isEqualTo("Fine.");
          assertThat(hall.heard()).contains("And now?").doesNotContain(gone);
        }
      }
    }
    assertThat(tools.writes()).hasValue(0);
  }
}
