package dev.parley.core.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.api.ChatCommand;
import dev.parley.api.FunctionException;
import dev.parley.core.HallFixture;
import dev.parley.core.chat.Message;
import dev.parley.core.function.Audit;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandAuditTest extends HallFixture {
  @Test
  void aPluginsCommandIsAuditedWithoutItsArguments() throws Exception {
    hall.settings("plugins: {ops: {functions: {ship: {allow: admins}}}}");
    hall.engine.plugin(
        "ops",
        registry -> {
          registry.command(new ChatCommand("ship", "Ships.", false, (_, _, _) -> "Shipped."));
          registry.command(
              new ChatCommand(
                  "fail",
                  "Fails.",
                  true,
                  (_, _, text) -> {
                    throw new FunctionException(text);
                  }));
        });

    thread.ask("ALICE", "!ship hidden");
    Message shipped = thread.say("ROOT", "!SHIP hidden");
    hall.settle();
    thread.ask("ALICE", "!help");
    hall.inbound().command(hall.write("C", "BOB", "fail hidden", true), false);

    List<Audit.Entry> log = Audit.latest(hall.parley().database(), 10);
    assertThat(log)
        .map(entry -> entry.personName() + " " + entry.function() + " " + entry.event())
        .containsExactly(
            "alice !ship refused",
            "root !ship started",
            "root !ship succeeded",
            "bob !fail started",
            "bob !fail failed");
    assertThat(log.get(1).callId()).isEqualTo(shipped.id());
    assertThat(log.toString()).doesNotContain("hidden");
  }
}
