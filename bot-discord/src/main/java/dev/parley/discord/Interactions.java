package dev.parley.discord;

import com.fasterxml.jackson.databind.JsonNode;
import dev.parley.core.chat.Click;
import dev.parley.core.chat.Inbound;
import dev.parley.core.chat.Message;
import dev.parley.core.chat.Piece;
import dev.parley.core.chat.Task;
import dev.parley.core.markdown.Paginator;
import dev.parley.core.text.Texts;
import dev.parley.core.time.Futures;
import dev.parley.core.time.Time;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import net.dv8tion.jda.api.interactions.InteractionType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands clicks and slash commands to the engine, and shows its answer to that person alone. */
final class Interactions {
  static final String CLICK_FAILED = "That did not go through. Please press the button again.";
  static final String COMMAND_FAILED = "That did not go through. Please try again.";
  static final String CUT = "The rest is too long to show here.";

  private static final Logger LOG = LoggerFactory.getLogger(Interactions.class);
  private static final Duration PATIENCE = Duration.ofMillis(1500);
  private static final int MOST_PARTS = 10;

  private final ServedServers servers;
  private final Members members;
  private final Threads threads;
  private final Rest rest;
  private final Time time;

  Interactions(ServedServers servers, Members members, Threads threads, Rest rest, Time time) {
    this.servers = servers;
    this.members = members;
    this.threads = threads;
    this.rest = rest;
    this.time = time;
  }

  /** Returns at once. The application's other commands are left to whatever serves them. */
  void take(JsonNode json, Inbound inbound) {
    Interaction interaction = new Interaction(json, rest);
    InteractionType type = InteractionType.fromKey(json.path("type").asInt());
    if (type == InteractionType.COMPONENT) {
      Task.start(() -> click(interaction, inbound));
    } else if (type == InteractionType.COMMAND && SlashCommand.is(interaction.data())) {
      Task.start(() -> command(interaction, inbound));
    }
  }

  /** A click is acknowledged once it is stored, or when half of Discord's three seconds are up. */
  private void click(Interaction click, Inbound inbound) throws InterruptedException {
    AtomicBoolean begun = new AtomicBoolean();
    FutureTask<Boolean> early =
        new FutureTask<>(() -> !begun.getAndSet(true) && click.acknowledge());
    Time.Alarm deadline = time.after(PATIENCE, early);
    Optional<String> notice =
        decide(click, inbound).map(text -> Bodies.literal(Texts.line(text, 1000)));
    deadline.cancel();
    if (begun.getAndSet(true)) {
      if (Futures.await(early) && notice.isPresent()) {
        click.followUp(notice.get());
      }
    } else if (notice.isPresent()) {
      click.reply(notice.get());
    } else {
      click.acknowledge();
    }
  }

  private Optional<String> decide(Interaction click, Inbound inbound) throws InterruptedException {
    try {
      if (!admit(click)) {
        return Optional.of(Interaction.NOT_SERVED);
      }
      String button = click.data().path("custom_id").asText();
      return inbound.click(
          new Click(click.channel(), click.id(), click.user().path("id").asText(), button));
    } catch (RuntimeException e) {
      LOG.error("A click on Discord could not be stored", e);
      return Optional.of(CLICK_FAILED);
    }
  }

  /** Deferring comes first: it picks the one process that runs the command. */
  private void command(Interaction command, Inbound inbound) throws InterruptedException {
    if (!command.defer()) {
      return;
    }
    List<String> parts = parts(run(command, inbound));
    command.complete(parts.isEmpty() ? "Done." : parts.getFirst());
    for (int i = 1; i < Math.min(parts.size(), MOST_PARTS + 1); i++) {
      command.followUp(i < MOST_PARTS ? parts.get(i) : CUT);
    }
  }

  private String run(Interaction command, Inbound inbound) throws InterruptedException {
    try {
      if (!admit(command)) {
        return Interaction.NOT_SERVED;
      }
      Message invocation = SlashCommand.read(command);
      return inbound.command(invocation, invocation.direct() || command.inThread());
    } catch (RuntimeException e) {
      LOG.error("A command on Discord failed", e);
      return COMMAND_FAILED;
    }
  }

  private boolean admit(Interaction interaction) throws InterruptedException {
    String server = interaction.server();
    if (!server.isEmpty()) {
      if (!servers.admits(server)) {
        return false;
      }
      members.saw(server, interaction.user(), interaction.member());
    }
    threads.namesNoMessage(interaction.id());
    return true;
  }

  private static List<String> parts(String markdown) {
    return new Paginator(new DiscordFormat())
        .pages(List.of(new Piece.Text(markdown)), false).stream()
            .map(Bodies::content)
            .filter(part -> !part.isBlank())
            .toList();
  }
}
