package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.message.Body;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Multipart;
import dev.proofload.http.message.Percent;
import dev.proofload.http.message.Template;
import dev.proofload.http.message.Url;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request being built. Each method changes it and returns it. It can be sent many times, and is
 * put together again only when it, the options or the token have changed.
 */
public final class Request {
  private static final String BYTES = "application/octet-stream";

  final Session session;
  private final Template template;
  private final Object[] values;
  private Url url;
  private Fields fields = Fields.NONE;
  private Body body = Body.NONE;
  private boolean bodyIsText;
  private @Nullable String type;
  private @Nullable StringBuilder form;
  private @Nullable Multipart parts;
  private Fields partValues = Fields.NONE;
  private boolean anonymous;
  private @Nullable Failure unsendable;

  String step;
  @Nullable Duration timeout;
  int redirects = -1;
  IntPredicate accepted = status -> status < 400;
  @Nullable Consumer<Response> checks;
  boolean discards;
  List<Lookup> secrets = List.of();

  private @Nullable Message built;
  private @Nullable HttpOptions builtWith;
  private @Nullable String builtToken;

  Request(Session session, Template template, Object[] values) {
    this.session = session;
    this.template = template;
    this.values = values;
    try {
      url = template.fill(values);
    } catch (Failure badValue) {
      url = template.root();
      unsendable = badValue; // It fails the step, whose name may be yet to come.
    }
    step = template.step();
  }

  /** Names its step. */
  public Request named(String step) {
    this.step = step;
    return this;
  }

  /** Adds a header, in place of the session's header of that name. */
  public Request header(String name, Object value) {
    fields = fields.plusText(name, Fields.text(name, value));
    return changed();
  }

  public Request query(String name, Object value) {
    url = url.withQuery(pair(name, value));
    return changed();
  }

  public Request basicAuth(String user, String password) {
    fields = fields.without("Authorization");
    return header("Authorization", Fields.basic(user + ":" + password));
  }

  public Request bearer(String token) {
    fields = fields.without("Authorization");
    return header("Authorization", "Bearer " + Fields.text("token", token));
  }

  /** A body in the charset of its Content-Type, which {@link #header} sets, or else in UTF-8. */
  public Request body(String text) {
    return text(Body.of(text), null);
  }

  /** The array is not copied, so do not change it. */
  public Request body(byte[] bytes) {
    return body(Body.of(bytes), null);
  }

  public Request body(Path file) {
    return body(Body.of(file), null);
  }

  /** A JSON body: a string is sent as it is, and a map, list or record is written as JSON. */
  public Request json(Object value) {
    return text(
        value instanceof CharSequence text
            ? Body.of(text.toString())
            : Body.of(Lookup.JSON.writeValueAsBytes(value)),
        "application/json");
  }

  /** Adds a field to a URL-encoded form. */
  public Request form(String name, Object value) {
    StringBuilder pairs = form == null ? new StringBuilder() : form.append('&');
    body(Body.NONE, "application/x-www-form-urlencoded");
    form = pairs.append(pair(name, value));
    return this;
  }

  /** Adds a text field to a multipart form. */
  public Request part(String name, Object value) {
    String text = Fields.text(name, value);
    partValues = partValues.plus(name, text);
    return part(name, null, null, Body.of(text));
  }

  /** Adds a text field with a type of its own, whose charset it is written in. */
  public Request part(String name, Object value, String contentType) {
    String text = Fields.text(name, value);
    partValues = partValues.plus(name, text);
    try {
      return part(name, null, contentType, Body.of(new MediaType(contentType).encode(text)));
    } catch (Failure badValue) {
      unsendable = badValue;
      return this;
    }
  }

  /** Adds a file to a multipart form, with the type that its name suggests. */
  public Request file(String name, Path file) {
    String filename = String.valueOf(file.getFileName());
    String guess = URLConnection.guessContentTypeFromName(filename);
    return file(name, filename, Objects.requireNonNullElse(guess, BYTES), file);
  }

  public Request file(String name, String filename, String contentType, Path file) {
    return part(name, filename, contentType, Body.of(file));
  }

  public Request file(String name, String filename, String contentType, byte[] content) {
    return part(name, filename, contentType, Body.of(content));
  }

  public Request timeout(Duration timeout) {
    this.timeout = HttpOptions.checked(timeout);
    return this;
  }

  /** How many redirects to follow. With 0, a redirect is the response. */
  public Request redirects(int most) {
    redirects = HttpOptions.checkedRedirects(most);
    return this;
  }

  /** Passes on these statuses only. A redirect that is among them is not followed. */
  public Request expect(int... statuses) {
    if (statuses.length == 0 || IntStream.of(statuses).anyMatch(s -> s < 100 || s > 999)) {
      throw new BadInput(step + " expects no possible status. Give numbers such as 200 or 404.");
    }
    if (redirects < 0 && IntStream.of(statuses).anyMatch(Call::isRedirect)) {
      redirects = 0;
    }
    accepted =
        status -> {
          for (int expected : statuses) {
            if (expected == status) {
              return true;
            }
          }
          return false;
        };
    return this;
  }

  public Request anyStatus() {
    accepted = status -> true;
    return this;
  }

  /** Fails the request's step if the code throws. The time that it takes is outside latency. */
  public Request check(Consumer<Response> check) {
    checks = checks == null ? check : checks.andThen(check);
    return this;
  }

  /** Fails the request's step, with the error kind {@code check failed: NAME}, unless it holds. */
  public Request check(String name, Predicate<Response> holds) {
    return check(
        response -> {
          if (!holds.test(response)) {
            throw new Failure("check failed: " + name, response.summary());
          }
        });
  }

  /** Masks what a lookup finds in the response, such as a new token, when a try shows it. */
  public Request conceal(Lookup secret) {
    secrets = Stream.concat(secrets.stream(), Stream.of(secret)).toList();
    return this;
  }

  /** Counts the response's body and keeps none of it. */
  public Request discardBody() {
    discards = true;
    return this;
  }

  /**
   * Sends it as a step and waits for the whole response.
   *
   * @throws Failure if there is no response in time, or its status or a check fails
   */
  public Response send() {
    return new Call(this, null, Fields.NONE).run();
  }

  /** Opens a WebSocket. The handshake is this request's step. */
  public WebSocket webSocket() {
    return new WebSocket(this);
  }

  /** Opens a stream of server-sent events. This request's step ends with the headers. */
  public Events events() {
    return new Events(this);
  }

  /** Leaves out the session's credentials. */
  Request anonymous() {
    anonymous = true;
    return changed();
  }

  boolean hasHeader(String name) {
    return fields.first(name) != null;
  }

  /** Whether it last went out with the session's OAuth2 token. */
  boolean carriesToken() {
    return builtToken != null;
  }

  /** Fails its step, for a value that must not be sent. */
  private Failure failUnsent(Failure why) {
    Failure failure = new Failure(why.kind(), String.valueOf(why.getMessage()));
    session.instruments.begin(step).fail(failure, session.instruments.now());
    return failure;
  }

  @SuppressWarnings("ReferenceEquality") // Options are immutable, so the same object is enough.
  Message message() {
    if (unsendable != null) {
      throw failUnsent(unsendable);
    }
    HttpOptions options = session.options();
    boolean home = !anonymous && session.isHome(url.origin());
    boolean own = !url.login().isEmpty() || fields.first("Authorization") != null;
    String token = home && !own ? session.token() : null;
    if (built == null || builtWith != options || !Objects.equals(token, builtToken)) {
      Fields all = type == null ? fields : fields.orElse("Content-Type", type);
      if (token != null) {
        all = all.plusText("Authorization", token);
      } else if (!url.login().isEmpty()) {
        all = all.orElse("Authorization", Fields.basic(url.login()));
      }
      all = all.over(home ? options.headers : options.headers.only(Message::harmless));
      built = withBody(all);
      builtWith = options;
      builtToken = token;
    }
    return built;
  }

  /** Writes the body as the Content-Type among the headers says. */
  private Message withBody(Fields headers) {
    if (parts != null) {
      MediaType sent = parts.type(MediaType.of(headers));
      Fields all = headers.without("Content-Type").plus("Content-Type", sent.text());
      return new Message(template.method(), url, all, parts.body(sent));
    }
    Body content = form != null || bodyIsText ? encoded(MediaType.of(headers)) : body;
    return new Message(template.method(), url, headers, content);
  }

  private Body encoded(MediaType sent) {
    try {
      if (form != null) {
        return Body.of(Percent.form(form.toString(), sent));
      }
      return sent.isUtf8()
          ? body
          : Body.of(sent.encode(new String(body.start(Integer.MAX_VALUE), UTF_8)));
    } catch (Failure badValue) {
      throw failUnsent(badValue);
    }
  }

  void reveal(Echoes echoes) {
    template.forEach(values, echoes.found());
    partValues.forEach(echoes.found());
    if (built != null) {
      echoes.message(built);
    }
  }

  private Request part(
      String name, @Nullable String filename, @Nullable String kind, Body content) {
    Multipart all = parts == null ? new Multipart() : parts;
    all.add(name, filename, kind, content);
    body(Body.NONE, null);
    parts = all;
    return this;
  }

  private Request text(Body utf8, @Nullable String type) {
    body(utf8, type);
    bodyIsText = true;
    return this;
  }

  private Request body(Body body, @Nullable String type) {
    this.body = body;
    bodyIsText = false;
    this.type = type;
    form = null;
    parts = null;
    return changed();
  }

  private Request changed() {
    built = null;
    return this;
  }

  private static String pair(String name, Object value) {
    return Percent.value(name) + "=" + Percent.value(Fields.text(name, value));
  }
}
