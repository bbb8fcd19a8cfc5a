package dev.parley.core.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.api.BotFunction;
import dev.parley.api.ParleyPlugin;
import dev.parley.api.Secret;
import dev.parley.core.Parley;
import dev.parley.core.chat.ChatException;
import dev.parley.core.chat.ChatPlatform;
import dev.parley.core.chat.ConversationKey;
import dev.parley.core.chat.Inbound;
import dev.parley.core.chat.Look;
import dev.parley.core.chat.Message;
import dev.parley.core.chat.Outlet;
import dev.parley.core.chat.Page;
import dev.parley.core.chat.Person;
import dev.parley.core.chat.Piece;
import dev.parley.core.chat.Posted;
import dev.parley.core.chat.Upload;
import dev.parley.core.config.Settings;
import dev.parley.core.local.InProcessOutlet;
import dev.parley.core.local.PlainFormat;
import dev.parley.core.model.Endpoint;
import dev.parley.core.model.Model;
import dev.parley.core.model.Models;
import dev.parley.core.model.RetryingModel;
import dev.parley.core.model.responses.ResponsesModel;
import dev.parley.core.pace.Pacer;
import dev.parley.core.text.Texts;
import dev.parley.core.time.HurriedTime;
import dev.parley.core.time.Time;
import dev.parley.fakes.openai.FakeOpenAi;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** A platform in memory, around the real engine and model client. Each channel is one thread. */
final class Hall implements ChatPlatform {
  final FakeOpenAi openAi;
  final HurriedTime time = new HurriedTime();
  final Map<String, String> titles = new ConcurrentHashMap<>();
  final List<Message> thread = new CopyOnWriteArrayList<>();
  final List<Instant> catchUps = new CopyOnWriteArrayList<>();
  final AtomicInteger writes = new AtomicInteger();
  final AtomicInteger failingCatchUps = new AtomicInteger();
  volatile List<ConversationKey> active = List.of();
  Time clock = time;
  volatile Runnable whileDownloading = () -> {};
  volatile Inbound inbound;
  Parley parley;

  private final Path data;
  private final @Nullable String url;
  private final Pacer pacer = new Pacer(time, false);
  private final Map<String, String> shown = new ConcurrentHashMap<>();
  private final Map<String, Page> pages = new ConcurrentHashMap<>();
  private final AtomicInteger serial = new AtomicInteger(1000);

  record Tools(AtomicInteger writes) {
    @BotFunction(description = "Looks up.", readOnly = true)
    public String look() {
      return "a private result";
    }

    @BotFunction(description = "Writes.")
    public void write() {
      writes.incrementAndGet();
    }
  }

  Hall(Path data, @Nullable String url) {
    this(data, url, new FakeOpenAi());
  }

  /** A second process with the same database and model. */
  Hall beside() throws InterruptedException {
    return new Hall(data, url, openAi).start("");
  }

  private Hall(Path data, @Nullable String url, FakeOpenAi openAi) {
    this.openAi = openAi;
    this.data = data;
    this.url = url;
  }

  Hall start(String yaml) throws InterruptedException {
    return start(
        yaml, modelAt(openAi.baseUrl()), registry -> registry.functions(new Tools(writes)));
  }

  Model modelAt(URI server) {
    return new RetryingModel(
        new ResponsesModel(
            new Endpoint(server, Secret.of(openAi.key()), Duration.ofMinutes(1)), time),
        time);
  }

  Hall start(String yaml, Model model, ParleyPlugin plugin) throws InterruptedException {
    parley =
        Parley.builder(Models.only(model), data)
            .database(url)
            .settings(Settings.parse(yaml))
            .time(clock)
            .plugin("tools", plugin)
            .start();
    parley.connect(this);
    return this;
  }

  static ConversationKey key(String channel) {
    return new ConversationKey("hall", "W", channel, "root");
  }

  /** Writes to the thread, and tells the bot nothing. Each file's name is its text too. */
  Message write(String channel, String user, String text, boolean mention, String... files) {
    Message message =
        new Message(
            key(channel),
            channel,
            "m" + serial.incrementAndGet(),
            false,
            user,
            user,
            false,
            text,
            Stream.of(files).map(name -> new Message.Attachment(name, name, 0, name)).toList(),
            mention ? Message.Addressee.BOT : Message.Addressee.OTHERS,
            null);
    thread.add(message);
    return message;
  }

  Message say(String channel, String user, String text, String... files) {
    Message message = write(channel, user, text, true, files);
    inbound.receive(message);
    return message;
  }

  Message ask(String user, String text, String... files) {
    Message message = say("C", user, text, files);
    settle();
    return message;
  }

  Message remark(String user, String text) {
    Message message = write("C", user, text, false);
    inbound.receive(message);
    return message;
  }

  void edit(Message message, Message now) {
    thread.replaceAll(each -> each.id().equals(message.id()) ? now : each);
    inbound.edited(now, "r" + serial.incrementAndGet());
  }

  void delete(Message message) {
    thread.removeIf(each -> each.id().equals(message.id()));
    inbound.deleted(message.channel(), message.id());
  }

  /** Waits until all in the inbox has an outcome. */
  void settle() {
    eventually(() -> assertThat(select("SELECT kind FROM inbox WHERE outcome IS NULL")).isEmpty());
  }

  String replyTo(Message question) {
    return shown.getOrDefault(question.id(), "");
  }

  List<Piece> piecesOf(Message question) {
    return pages.get(question.id()).pieces();
  }

  String heard() {
    return openAi.requests().getLast().text();
  }

  List<String> select(String sql) {
    return parley.database().read(handle -> handle.select(sql).mapTo(String.class).list());
  }

  void execute(String sql) {
    parley.database().write(handle -> handle.execute(sql));
  }

  /** Each place where a pattern stands in the data folder, or in a table that can hold text. */
  List<String> traces(String pattern) throws IOException {
    StringBuilder all = new StringBuilder();
    for (String table :
        List.of(
            "conversations",
            "inbox",
            "steps",
            "files",
            "summaries",
            "steering",
            "spend",
            "audit",
            "approvals",
            "feedback",
            "hosted",
            "passages")) {
      all.append(
          parley
              .database()
              .<String>read(
                  handle -> handle.select("SELECT * FROM " + table).mapToMap().list().toString()));
    }
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(file -> !file.toString().endsWith("-shm"))
              .toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    String text = all.toString();
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> Texts.line(text.substring(Math.max(0, found.start() - 60), found.end()), 100))
        .toList();
  }

  static void eventually(ThrowingRunnable check) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(3))
        // A file may go while it is being searched for traces.
        .ignoreExceptionsMatching(
            e -> e instanceof IOException || e instanceof UncheckedIOException)
        .untilAsserted(check);
  }

  /** Ends with no grace. */
  void stop() {
    parley.close(Duration.ZERO);
  }

  void shutDown() {
    try (openAi) {
      stop();
      assertThat(openAi.violations()).isEmpty();
    }
  }

  @Override
  public String name() {
    return "hall";
  }

  @Override
  public void connect(Inbound engine) {
    inbound = engine;
  }

  @Override
  public void catchUp(Instant since, List<ConversationKey> active, Consumer<Message> sink) {
    if (failingCatchUps.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      throw new ChatException(ChatException.Kind.UNKNOWN, "no answer");
    }
    this.active = active;
    thread.forEach(sink);
    catchUps.add(since);
  }

  @Override
  public boolean showsTitle(ConversationKey conversation) {
    return conversation.channel().equals("TITLED");
  }

  @Override
  public void rename(ConversationKey conversation, String title) {
    titles.merge(conversation.channel(), title, String::concat);
  }

  @Override
  public Person person(ConversationKey where, String id) {
    return new Person(id, id, Person.Trust.FULL);
  }

  @Override
  public Set<String> groups(ConversationKey where, String personId) {
    return Set.of();
  }

  @Override
  public List<Message> before(Message question, @Nullable String mark, int most) {
    return thread.stream()
        .filter(message -> message.channel().equals(question.channel()))
        .filter(
            message ->
                message.id().compareTo(question.id()) < 0
                    && (mark == null || message.id().compareTo(mark) > 0))
        .toList();
  }

  @Override
  public InputStream download(Message message, Message.Attachment file) {
    whileDownloading.run();
    return new ByteArrayInputStream(
        ("word,count\n" + file.source() + ",1\nb,2\nc,3\n").getBytes(UTF_8));
  }

  @Override
  public Outlet open(Message question, @Nullable Posted earlier, Look look) {
    return new Board(question);
  }

  @Override
  public void close() {}

  private final class Board extends InProcessOutlet {
    private final Message question;

    Board(Message question) {
      super(question.channel(), new PlainFormat(markdown -> markdown), pacer);
      this.question = question;
    }

    @Override
    public Duration pace() {
      return Duration.ofMillis(1);
    }

    @Override
    public void edit(Posted message, Page page) {
      pages.put(question.id(), page);
      shown.put(
          question.id(),
          page.pieces().stream()
              .map(piece -> piece instanceof Piece.Text(String text) ? text : piece.toString())
              .collect(joining("\n")));
    }

    @Override
    public void delete(Posted message) {
      shown.remove(question.id());
    }

    @Override
    public Optional<Posted> post(Upload file, String nonce) {
      throw new ChatException(ChatException.Kind.REFUSED, "the hall takes no files");
    }

    @Override
    public void close() {}
  }
}
