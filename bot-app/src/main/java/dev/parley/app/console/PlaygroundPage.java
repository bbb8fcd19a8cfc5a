package dev.parley.app.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.parley.core.Parley;
import dev.parley.core.chat.Look;
import dev.parley.core.config.Persona;
import dev.parley.core.config.Settings;
import dev.parley.core.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The playground's page, and the requests that its script makes. */
final class PlaygroundPage {
  private static final Pattern ADDRESS =
      Pattern.compile("/playground/([\\da-f-]{36})(/[a-z]+)?(?:/([\\da-f-]{36}))?");
  private static final int LONGEST_WAIT_SECONDS = 20;

  private final Parley parley;
  private final Supplier<Settings> settings;
  private final Playground chat;
  private volatile String latest;

  private record Choice(String id, boolean chosen) {}

  /** The persona that answers next, as the templates take it. */
  record Host(String id, Face face, String info, String welcomeHtml, List<String> examples) {
    String infoHtml() {
      return MarkdownHtml.of(info);
    }
  }

  /** What the script is told. {@code heading} and {@code welcome} are HTML. */
  record Update(
      Room.Changes<String> room,
      String persona,
      String heading,
      String welcome,
      String placeholder) {}

  PlaygroundPage(Parley parley, Supplier<Settings> settings, Playground chat) {
    this.parley = parley;
    this.settings = settings;
    this.chat = chat;
    this.latest = chat.latestRoom().orElseGet(() -> UUID.randomUUID().toString());
  }

  static String pathOf(String room) {
    return "/playground/" + room;
  }

  /** Goes to the conversation that was open last, or to a new one if that is asked for. */
  void resume(Visit visit) throws IOException {
    visit.redirect(
        pathOf(visit.parameter("new").isEmpty() ? latest : UUID.randomUUID().toString()));
  }

  void route(Visit visit) throws IOException, InterruptedException {
    Matcher address = ADDRESS.matcher(visit.path());
    if (!address.matches()) {
      throw Refusal.notFound();
    }
    Room room = chat.room(address.group(1));
    String file = requireNonNullElse(address.group(3), "");
    switch (visit.http().getRequestMethod() + " " + requireNonNullElse(address.group(2), "/")) {
      case "GET /" -> show(visit, room);
      case "GET /changes" -> follow(visit, room);
      case "GET /files" -> download(visit, room.file(file));
      case "POST /files" -> visit.send(200, "text/plain", announce(visit, room));
      case "PUT /files" -> {
        room.held(file).append(visit.number("at", 0), visit.body());
        visit.send(200, "text/plain", "");
      }
      case "POST /messages" -> say(visit, room);
      case "POST /persona" -> {
        chat.say(room, "/persona " + visit.text(), List.of(), room.isEmpty());
        visit.send(200, "text/plain", "");
      }
      case "POST /clicks" ->
          visit.send(200, "text/plain", chat.click(room, visit.text()).orElse(""));
      case "POST /stop" -> {
        parley.stop(room.key());
        visit.send(200, "text/plain", "");
      }
      default -> throw Refusal.notFound();
    }
  }

  private void show(Visit visit, Room room) throws IOException {
    latest = room.key().root();
    Update update = update(room, 0);
    Templates.sendPage(
        visit,
        200,
        "Playground",
        Map.of(
            "update", update,
            "exchanges", update.room.changed().values(),
            "personas",
                settings.get().personas().keySet().stream()
                    .map(id -> new Choice(id, id.equals(update.persona)))
                    .toList()));
  }

  /** Answers as soon as there is news. The script then asks again, so it never falls behind. */
  private void follow(Visit visit, Room room) throws IOException {
    long seen = visit.number("since", 0);
    room.newerThan(seen).completeOnTimeout(false, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS).join();
    visit.sendJson(update(room, seen));
  }

  private Update update(Room room, long seen) {
    Host before = host(room);
    Room.Changes<ExchangeView> changes =
        room.since(seen, exchange -> ExchangeView.of(room, exchange, before.face, before.info));
    // Read after the changes, so that a persona chosen in between is not missed.
    Host host = host(room);
    Map<String, String> rendered = new LinkedHashMap<>();
    changes.changed().forEach((id, view) -> rendered.put(id, Templates.render("exchange", view)));
    return new Update(
        new Room.Changes<>(changes.version(), changes.working(), changes.order(), rendered),
        host.id,
        Templates.render("heading", host),
        Templates.render("welcome", host),
        "Message " + host.face.name());
  }

  private Host host(Room room) {
    Settings now = settings.get();
    String id = chat.personaOf(room).filter(now.personas()::containsKey).orElse(now.usualPersona());
    Persona persona = requireNonNull(now.personas().get(id));
    Face face = Face.of(new Look(persona.name(), persona.avatar(), persona.status()));
    return new Host(
        id,
        face,
        requireNonNullElse(persona.info(), ""),
        MarkdownHtml.of(
            requireNonNullElse(
                persona.welcome(),
                "Ask as you would in Slack or Discord, or drop a file. `/help` lists the"
                    + " commands.")),
        persona.examples());
  }

  private void say(Visit visit, Room room) throws IOException, InterruptedException {
    String text = visit.text().strip();
    List<SharedFile> files = room.take(visit.parameters("file"));
    if (text.isEmpty() && files.isEmpty()) {
      throw new Refusal(400, "Write a message or attach a file.");
    }
    chat.say(room, text, files, false);
    visit.send(200, "text/plain", "");
  }

  /** Refuses a file that is too large before any of it is sent, or gives it an id. */
  private String announce(Visit visit, Room room) {
    String name = Texts.line(visit.parameter("name"), 200);
    if (name.isEmpty()) {
      throw new Refusal(400, "A file needs a name.");
    }
    int megabytes =
        name.toLowerCase(Locale.ROOT).endsWith(".zip")
            ? PlaygroundOutlet.LARGEST_MEGABYTES
            : settings.get().limits().files().megabytes();
    long bytes = visit.number("bytes", 0);
    if (bytes > (long) megabytes << 20) {
      throw new Refusal(413, "%s is over the limit of %d MB.".formatted(name, megabytes));
    }
    SharedFile file = chat.expect(name, bytes);
    room.hold(file);
    return file.id();
  }

  private static void download(Visit visit, Optional<ShownFile> found) throws IOException {
    ShownFile file = found.orElseThrow(Refusal::notFound);
    Path content = file.content();
    if (Files.notExists(content)) {
      throw new Refusal(404, file.name() + " is no longer stored.");
    }
    String type = file.imageType().isEmpty() ? "application/octet-stream" : file.imageType();
    Files.copy(content, visit.download(file.name(), type));
  }
}
