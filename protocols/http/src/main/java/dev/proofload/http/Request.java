package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.HttpTemplate;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.MultipartBuilder;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.http.message.RequestBody;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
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
  private static final String OCTET_STREAM = "application/octet-stream";

  final HttpSession session;
  private final HttpTemplate template;
  private final Object[] values;
  private Url url;
  private HeaderFields ownHeaders = HeaderFields.NONE;
  private RequestBody body = RequestBody.NONE;
  private boolean bodyIsText;
  private @Nullable String type;
  private @Nullable StringBuilder form;
  private @Nullable MultipartBuilder parts;
  private HeaderFields partValues = HeaderFields.NONE;
  private boolean anonymous;
  private @Nullable Failure buildFailure;

  String step;
  @Nullable Duration timeout;
  int redirects = -1;
  IntPredicate acceptedStatus = status -> status < 400;
  @Nullable Consumer<Response> checks;
  boolean discardsBody;
  List<Lookup> secrets = List.of();

  private @Nullable WireRequest built;
  private @Nullable HttpOptions builtWith;
  private @Nullable String builtToken;

  Request(HttpSession session, HttpTemplate template, Object[] values) {
    this.session = session;
    this.template = template;
    this.values = values;
    try {
      url = template.fill(values);
    } catch (Failure badValue) {
      url = template.root();
      buildFailure = badValue; // Thrown when it is sent, since the step may be named later.
    }
    step = template.stepName();
  }

  /** Names its step. */
  public Request named(String step) {
    this.step = step;
    return this;
  }

  /** Adds a header, in place of the session's header of that name. */
  public Request header(String name, Object value) {
    ownHeaders = ownHeaders.plusText(name, HeaderFields.text(name, value));
    return invalidate();
  }

  public Request query(String name, Object value) {
    url = url.withQuery(pair(name, value));
    return invalidate();
  }

  public Request basicAuth(String user, String password) {
    ownHeaders = ownHeaders.without("Authorization");
    return header("Authorization", HeaderFields.basicAuth(user + ":" + password));
  }

  public Request bearer(String token) {
    ownHeaders = ownHeaders.without("Authorization");
    return header("Authorization", "Bearer " + HeaderFields.text("token", token));
  }

  /** A body in the charset of its Content-Type, which {@link #header} sets, or else in UTF-8. */
  public Request body(String text) {
    return text(RequestBody.of(text), null);
  }

  /** The array is not copied, so do not change it. */
  public Request body(byte[] bytes) {
    return body(RequestBody.of(bytes), null);
  }

  public Request body(Path file) {
    return body(RequestBody.of(file), null);
  }

  /** A JSON body: a string is sent as it is, and a map, list or record is written as JSON. */
  public Request json(Object value) {
    return text(
        value instanceof CharSequence text
            ? RequestBody.of(text.toString())
            : RequestBody.of(Lookup.JSON.writeValueAsBytes(value)),
        "application/json");
  }

  /** Adds a field to a URL-encoded form. */
  public Request form(String name, Object value) {
    StringBuilder pairs = form == null ? new StringBuilder() : form.append('&');
    body(RequestBody.NONE, "application/x-www-form-urlencoded");
    form = pairs.append(pair(name, value));
    return this;
  }

  /** Adds a text field to a multipart form. */
  public Request part(String name, Object value) {
    String text = HeaderFields.text(name, value);
    partValues = partValues.plus(name, text);
    return part(name, null, null, RequestBody.of(text));
  }

  /** Adds a text field with a type of its own, whose charset it is written in. */
  public Request part(String name, Object value, String contentType) {
    String text = HeaderFields.text(name, value);
    partValues = partValues.plus(name, text);
    try {
      return part(name, null, contentType, RequestBody.of(new MediaType(contentType).encode(text)));
    } catch (Failure badValue) {
      buildFailure = badValue;
      return this;
    }
  }

  /** Adds a file to a multipart form, with the type that its name suggests. */
  public Request file(String name, Path file) {
    String filename = String.valueOf(file.getFileName());
    String guess = URLConnection.guessContentTypeFromName(filename);
    return file(name, filename, Objects.requireNonNullElse(guess, OCTET_STREAM), file);
  }

  public Request file(String name, String filename, String contentType, Path file) {
    return part(name, filename, contentType, RequestBody.of(file));
  }

  public Request file(String name, String filename, String contentType, byte[] content) {
    return part(name, filename, contentType, RequestBody.of(content));
  }

  public Request timeout(Duration timeout) {
    this.timeout = HttpOptions.checkTimeout(timeout);
    return this;
  }

  /** How many redirects to follow. With 0, a redirect is the response. */
  public Request redirects(int most) {
    redirects = HttpOptions.checkRedirects(most);
    return this;
  }

  /** Accepts only these statuses. A redirect that is among them is not followed. */
  public Request expect(int... statuses) {
    if (statuses.length == 0 || IntStream.of(statuses).anyMatch(s -> s < 100 || s > 999)) {
      throw new BadInput(step + " expects no possible status. Give numbers such as 200 or 404.");
    }
    if (redirects < 0 && IntStream.of(statuses).anyMatch(HttpCall::isRedirect)) {
      redirects = 0;
    }
    acceptedStatus =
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
    acceptedStatus = status -> true;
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
    discardsBody = true;
    return this;
  }

  /**
   * Sends it as a step and waits for the whole response.
   *
   * @throws Failure if there is no response in time, or its status or a check fails
   */
  public Response send() {
    return new HttpCall(this, null, HeaderFields.NONE).run();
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
    return invalidate();
  }

  boolean hasHeader(String name) {
    return ownHeaders.first(name) != null;
  }

  /** Whether it last went out with the session's OAuth2 token. */
  boolean carriesToken() {
    return builtToken != null;
  }

  /** Fails its step, for a value that must not be sent. */
  private Failure failUnsent(Failure why) {
    Failure failure = new Failure(why.kind(), String.valueOf(why.getMessage()));
    session.context.begin(step).fail(failure, session.context.now());
    return failure;
  }

  @SuppressWarnings("ReferenceEquality") // Options are immutable, so the same object is enough.
  WireRequest build() {
    if (buildFailure != null) {
      throw failUnsent(buildFailure);
    }
    HttpOptions options = session.options();
    boolean sameOrigin = !anonymous && session.isBaseOrigin(url.origin());
    boolean own = !url.userInfo().isEmpty() || ownHeaders.first("Authorization") != null;
    String token = sameOrigin && !own ? session.token() : null;
    if (built == null || builtWith != options || !Objects.equals(token, builtToken)) {
      HeaderFields all = type == null ? ownHeaders : ownHeaders.plusIfAbsent("Content-Type", type);
      if (token != null) {
        all = all.plusText("Authorization", token);
      } else if (!url.userInfo().isEmpty()) {
        all = all.plusIfAbsent("Authorization", HeaderFields.basicAuth(url.userInfo()));
      }
      all =
          all.withDefaults(
              sameOrigin
                  ? options.headers
                  : options.headers.filter(WireRequest::isNonSecretHeader));
      built = withBody(all);
      builtWith = options;
      builtToken = token;
    }
    return built;
  }

  /** Writes the body as the Content-Type among the headers says. */
  private WireRequest withBody(HeaderFields headers) {
    if (parts != null) {
      MediaType sent = parts.type(MediaType.of(headers));
      HeaderFields all = headers.without("Content-Type").plus("Content-Type", sent.text());
      return new WireRequest(template.method(), url, all, parts.body(sent));
    }
    RequestBody content = form != null || bodyIsText ? encoded(MediaType.of(headers)) : body;
    return new WireRequest(template.method(), url, headers, content);
  }

  private RequestBody encoded(MediaType sent) {
    try {
      if (form != null) {
        return RequestBody.of(PercentEncoding.encodeForm(form.toString(), sent));
      }
      return sent.isUtf8()
          ? body
          : RequestBody.of(sent.encode(new String(body.firstBytes(Integer.MAX_VALUE), UTF_8)));
    } catch (Failure badValue) {
      throw failUnsent(badValue);
    }
  }

  void collectSecrets(RequestSecrets echoes) {
    template.forEach(values, echoes.found());
    partValues.forEach(echoes.found());
    if (built != null) {
      echoes.message(built);
    }
  }

  private Request part(
      String name, @Nullable String filename, @Nullable String kind, RequestBody content) {
    MultipartBuilder all = parts == null ? new MultipartBuilder() : parts;
    all.add(name, filename, kind, content);
    body(RequestBody.NONE, null);
    parts = all;
    return this;
  }

  private Request text(RequestBody utf8, @Nullable String type) {
    body(utf8, type);
    bodyIsText = true;
    return this;
  }

  private Request body(RequestBody body, @Nullable String type) {
    this.body = body;
    bodyIsText = false;
    this.type = type;
    form = null;
    parts = null;
    return invalidate();
  }

  private Request invalidate() {
    built = null;
    return this;
  }

  private static String pair(String name, Object value) {
    return PercentEncoding.encodeValue(name)
        + "="
        + PercentEncoding.encodeValue(HeaderFields.text(name, value));
  }
}
