package dev.parley.core.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.LogLevel;
import com.openai.core.Timeout;
import com.openai.core.http.HttpResponse;
import dev.parley.api.Secret;
import dev.parley.core.config.JvmProxy;
import dev.parley.core.net.Wire;
import dev.parley.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** The openai-java client for one server. It is built at its first use, since that is slow. */
final class Connection implements AutoCloseable {
  private static final ScopedValue<Exchange> CURRENT = ScopedValue.newInstance();
  private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]+");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration KEEP_ALIVE = Duration.ofMinutes(5);
  private static final int POOLED_CONNECTIONS = 512;
  private static final long LARGEST_ERROR = 64 << 10;

  private final Endpoint endpoint;
  private @Nullable OpenAIClient client;
  private @Nullable OpenAIClient verbatim;

  Connection(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** A request to the server. */
  Exchange exchange() {
    return new Exchange(null);
  }

  /** A request that takes the same way through the SDK, but gets {@code events} and no socket. */
  Exchange rehearsal(String events) {
    return new Exchange(events);
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }

  /** An interrupt closes a virtual thread's socket, and comes out as one I/O error or another. */
  static void stopIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private synchronized OpenAIClient client() {
    if (client == null) {
      Duration idle = endpoint.idleTimeout();
      OpenAIOkHttpClient.Builder builder =
          OpenAIOkHttpClient.builder()
              .baseUrl(endpoint.baseUrl().toString())
              .timeout(
                  Timeout.builder()
                      .connect(CONNECT_TIMEOUT)
                      .read(idle)
                      .write(idle)
                      .request(Duration.ZERO)
                      .build())
              .maxRetries(0)
              .maxIdleConnections(POOLED_CONNECTIONS)
              .keepAliveDuration(KEEP_ALIVE)
              // Left unset, OPENAI_LOG would decide, and could print whole conversations.
              .logLevel(LogLevel.OFF)
              .disableTelemetry(true)
              .addInterceptor(chain -> CURRENT.get().intercept(chain));
      Secret key = endpoint.key();
      if (key == null) {
        builder.apiKey("none").removeHeaders("Authorization");
      } else if (HEADER_SAFE.matcher(key.reveal()).matches()) {
        builder.apiKey(key.reveal());
      } else {
        throw Cause.KEY.failure(
            "The API key is empty, or holds a space or a character that is not ASCII.");
      }
      client = builder.build();
    }
    return client;
  }

  /**
   * The same client, writing an exchange's own JSON in place of the SDK's typed body. That keeps
   * replayed items as they came, and spares the time and memory of Kotlin's reflection.
   */
  private synchronized OpenAIClient verbatim() {
    if (verbatim == null) {
      JsonMapper mapper =
          JsonMapper.builder(Json.factory())
              .addModule(new SimpleModule().addSerializer(Object.class, new OwnBody()))
              .build();
      verbatim = client().withOptions(options -> options.jsonMapper(mapper));
    }
    return verbatim;
  }

  private static final class OwnBody extends JsonSerializer<Object> {
    @Override
    public void serialize(Object typed, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      Json.MAPPER.writeValue(out, requireNonNull(CURRENT.get().body));
    }
  }

  /** One request and its response, for one thread. */
  final class Exchange implements AutoCloseable {
    private final @Nullable String rehearsed;
    private okhttp3.@Nullable Call unfinished;
    private @Nullable HttpResponse response;
    private @Nullable ObjectNode body;
    private @Nullable BufferedSource source;
    private boolean wantsEvents;
    private Headers headers = Headers.of();

    private Exchange(@Nullable String rehearsed) {
      this.rehearsed = rehearsed;
    }

    /** Asks for a round. An error from the server is thrown as a {@link Rejection}. */
    BufferedSource post(Dialect dialect, ObjectNode request) {
      body = request;
      wantsEvents = Dialect.streams(request);
      try {
        var _ = fetch(_ -> dialect.post(verbatim(), wantsEvents));
        // The SDK's stream is a view of this, and would need a second buffer to be read in lines.
        return requireNonNull(source);
      } finally {
        body = null;
      }
    }

    /** The same for any other request. */
    InputStream fetch(Function<OpenAIClient, HttpResponse> request) {
      response = ScopedValue.where(CURRENT, this).call(() -> request.apply(client()));
      return response.body();
    }

    Headers headers() {
      return headers;
    }

    boolean isStreaming() {
      return response != null;
    }

    /** The stream was read to its end, so its socket can serve another request. */
    void finished() {
      unfinished = null;
    }

    @Override
    public void close() {
      if (unfinished != null) {
        unfinished.cancel();
      }
      if (response != null) {
        response.close();
      }
    }

    private Response intercept(Interceptor.Chain chain) throws IOException {
      Response answer = answer(chain);
      source = answer.body().source();
      return answer;
    }

    private Response answer(Interceptor.Chain chain) throws IOException {
      if (rehearsed != null) {
        return new Response.Builder()
            .request(chain.request())
            .protocol(Protocol.HTTP_1_1)
            .code(200)
            .message("OK")
            .body(ResponseBody.create(rehearsed, MediaType.get("text/event-stream")))
            .build();
      }
      unfinished = chain.call();
      // Without this, each pooled socket that the server has closed would cost a round an attempt.
      Response received =
          Wire.tune(
              chain.withRetryOnConnectionFailure(true).withProxyAuthenticator(JvmProxy::signIn));
      headers = received.headers();
      if (received.isSuccessful() && !(wantsEvents && isDocument(received))) {
        return received;
      }
      // The SDK would read an error of any size, and discard one that is not JSON.
      try (received) {
        throw rejection(received.code(), received.peekBody(LARGEST_ERROR).string().strip());
      }
    }
  }

  /** Whether the body is JSON or HTML, such as a web page at a mistaken address. */
  private static boolean isDocument(Response response) throws IOException {
    return !String.valueOf(response.header("Content-Type")).startsWith("text/event-stream")
        && response.peekBody(5).string().stripLeading().matches("(?s)[{\\[<].*");
  }

  private static Rejection rejection(int status, String body) {
    // Some servers wrap the error in an array.
    String json =
        body.startsWith("[") && body.endsWith("]") ? body.substring(1, body.length() - 1) : body;
    JsonNode error = Json.object(json).map(JsonNode.class::cast).orElse(TextNode.valueOf(body));
    if (status < 300 && !error.hasNonNull("error")) {
      throw Cause.WRONG_ADDRESS.failure(
          "HTTP " + status + " with a document in place of an event stream.");
    }
    return new Rejection(status, error);
  }
}
