package dev.parley.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.parley.app.http.HttpService;
import dev.parley.app.http.Token;
import dev.parley.app.metrics.Metrics;
import dev.parley.app.metrics.Vitals;
import dev.parley.core.Parley;
import dev.parley.core.config.Settings;
import dev.parley.core.store.Scratch;
import dev.parley.core.time.Time;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The console of one engine.
 *
 * <p>{@code RunCommand} mounts it with one call, once the engine has started and only if there is
 * an HTTP port. It is closed with the engine, among whose platforms it is named {@code console}.
 *
 * <pre>{@code
 * Console.mount(http, parley, setup::settings, setup.dataFolder(), metrics);
 * }</pre>
 */
public final class Console {
  static final String PATH = "/console";

  private final Guard guard;
  private final PlaygroundPage playground;
  private final StatusPage status;
  private final UsagePage usage;
  private final AuditPage audit;

  private Console(
      Parley parley, Supplier<Settings> settings, Playground chat, Token token, Vitals vitals) {
    this.guard = new Guard(token);
    this.playground = new PlaygroundPage(parley, settings, chat);
    this.status = new StatusPage(parley, vitals);
    this.usage = new UsagePage(new Spending(parley.database()), settings, Time.system());
    this.audit = new AuditPage(parley.database());
  }

  /** Connects the playground to an engine, and serves all below {@code /console}. */
  public static void mount(
      HttpService http,
      Parley parley,
      Supplier<Settings> settings,
      Path dataFolder,
      Metrics metrics)
      throws InterruptedException {
    Playground chat =
        new Playground(
            new PlaygroundHistory(parley.database(), parley::fileOf),
            Scratch.open(dataFolder.resolve("playground"), _ -> {}),
            Time.system());
    parley.connect(metrics.meter(chat, parley.database()));
    http.mountOpen(
        PATH, new Console(parley, settings, chat, http.token(), metrics.vitals())::serve);
  }

  /** The address that signs a browser in. It holds the token, so it is not for a log. */
  public static URI address(URI server, Token token) {
    return server.resolve(PATH + "/?token=" + URLEncoder.encode(token.secret().reveal(), UTF_8));
  }

  private void serve(HttpExchange http) throws IOException {
    Visit visit = new Visit(http);
    try {
      guard.checkSource(visit);
      if (!Templates.sendsAsset(visit) && !guard.signsIn(visit)) {
        guard.checkCookie(visit);
        route(visit);
      }
    } catch (Refusal refusal) {
      refuse(visit, refusal);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void route(Visit visit) throws IOException, InterruptedException {
    switch (visit.http().getRequestMethod() + " " + visit.path()) {
      case "GET ", "GET /", "GET /playground" -> playground.resume(visit);
      case "GET /status" -> status.send(visit);
      case "GET /usage" -> usage.send(visit);
      case "GET /usage.csv" -> usage.export(visit);
      case "GET /audit" -> audit.send(visit);
      default -> playground.route(visit);
    }
  }

  private static void refuse(Visit visit, Refusal refusal) throws IOException {
    String why = String.valueOf(refusal.getMessage());
    if (visit.header("Accept").contains("text/html")) {
      Templates.sendPage(
          visit, refusal.status(), "Sorry", Map.of("why", why, "locked", refusal.status() == 401));
    } else {
      visit.send(refusal.status(), "text/plain", why);
    }
  }
}
