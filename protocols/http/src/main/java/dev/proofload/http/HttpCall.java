package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
import dev.proofload.http.wire.ConnectionPool;
import dev.proofload.http.wire.HttpExchange;
import dev.proofload.http.wire.NetworkErrors;
import dev.proofload.http.wire.Route;
import dev.proofload.http.wire.StreamInbox;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One sending of a request, on its user's thread: a step, with an exchange for each redirect. */
final class HttpCall implements BooleanSupplier {
  private static final String[] STATUS_COUNTERS =
      IntStream.range(0, 1000).mapToObj(status -> "http.status." + status).toArray(String[]::new);

  private final Request request;
  private final HttpSession session;
  private final ProtocolContext context;
  private final HttpOptions options;
  private final @Nullable StreamInbox<?> inbox;
  private final Route route;
  private final ConnectionPool pool;
  private WireRequest message;
  private @Nullable Consumer<Response> handshakeCheck;
  private @Nullable StepSpan span;
  private @Nullable HttpExchange exchange;
  private @Nullable Failure failure;
  private long deadline;
  private int redirectCount;
  private boolean tokenRenewed;
  private boolean finished;

  /** Does what comes before the clock starts, such as fetching a token. */
  HttpCall(Request request, @Nullable StreamInbox<?> inbox, HeaderFields extra) {
    this.request = request;
    this.inbox = inbox;
    session = request.session;
    context = session.context;
    options = session.options();
    WireRequest built = request.build();
    message = inbox == null ? built : built.with(extra.withDefaults(built.fields()));
    route = inbox == null ? options.route : options.route.withHttp2(false);
    pool = session.poolFor(inbox);
    session.prepareTls(message.url().origin(), route);
  }

  static boolean isRedirect(int status) {
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
  }

  /** Adds the check that a stream's opening must pass. */
  HttpCall withHandshakeCheck(Consumer<Response> handshake) {
    this.handshakeCheck = handshake;
    return this;
  }

  Response run() {
    session.latestRequests = List.of(request);
    begin();
    try {
      do {
        context.await(this, ProtocolContext.NEVER);
      } while (!advance());
    } catch (RuntimeException | Error stopped) {
      abort(stopped);
      throw stopped;
    }
    return complete();
  }

  /** Whether the current exchange is done. */
  @Override
  public boolean getAsBoolean() {
    return exchange().done();
  }

  boolean finished() {
    return finished;
  }

  void begin() {
    session.enterIteration();
    span = context.begin(request.step);
    deadline =
        span.start() + Objects.requireNonNullElse(request.timeout, options.timeout).toNanos();
    submit();
  }

  private void submit() {
    int limit = request.discardsBody ? WireResponse.DISCARD_BODY : options.maxBody;
    exchange = new HttpExchange(session.withCookies(message), route, deadline, limit, inbox);
    pool.submit(exchange);
  }

  /** Handles a finished exchange. Returns false if that started another, such as a redirect. */
  boolean advance() {
    HttpExchange done = exchange();
    recordMetrics(done);
    try {
      WireResponse reply = done.response();
      span().count(STATUS_COUNTERS[reply.status()], 1);
      List<String> refusals = session.storeCookies(reply, message);
      if (context.tracing()) {
        Response shown = new Response(reply, message.url(), 0);
        for (Lookup secret : request.secrets) {
          shown
              .find(secret)
              .ifPresent(value -> context.addSecrets(all -> all.accept("secret", value)));
        }
        context.trace(ExchangeTrace.of(done.request()) + ExchangeTrace.of(reply));
        refusals.forEach(this::traceNote);
      }
      if (isRedirect(reply.status())
          ? followRedirect(reply)
          : reply.status() == 401 && renewToken()) {
        return false;
      }
      span().time("http.first_byte", done.firstByteAt() - span().start());
    } catch (Failure failed) {
      failure = failed;
      NetworkErrors.generatorFault(failed).ifPresent(context::reportGeneratorFault);
      if (context.tracing() && !done.succeeded()) {
        context.trace(ExchangeTrace.of(done.request()));
      }
    }
    finished = true;
    return true;
  }

  private void recordMetrics(HttpExchange done) {
    StepSpan step = span();
    step.count("bytes.sent", done.bytesSent());
    step.count("bytes.received", done.bytesReceived());
    if (done.connectNanos() >= 0) {
      step.time("http.connect", done.connectNanos());
    }
    if (done.tlsNanos() >= 0) {
      step.time("http.tls", done.tlsNanos());
    }
    if (done.retries() > 0) {
      step.count("http.retries", done.retries());
    }
  }

  private boolean followRedirect(WireResponse reply) {
    int maxRedirects = request.redirects < 0 ? options.redirects : request.redirects;
    String location = reply.fields().first("Location");
    if (maxRedirects == 0 || location == null || location.isBlank()) {
      return false;
    } else if (++redirectCount > maxRedirects) {
      throw new Failure(
          "too many redirects",
          "Still redirected after " + Numbers.count(maxRedirects, "redirect"));
    }
    Url to;
    try {
      to = message.resolve(location);
    } catch (BadInput notUrl) {
      throw new Failure("bad redirect", "The Location header is not an HTTP URL");
    }
    session.prepareTls(to.origin(), route);
    message = message.redirected(reply.status(), to);
    if (context.tracing()) {
      traceNote("Redirect %s: %s %s".formatted(redirectCount, message.method(), to));
    }
    submit();
    return true;
  }

  /** Sends the request again, once, if its token was refused and there is a new one. */
  private boolean renewToken() {
    OAuth2 oauth2 = options.oauth2;
    String sent = message.fields().first("Authorization");
    boolean wanted = request.acceptedStatus.test(401) && !request.acceptedStatus.test(200);
    if (oauth2 == null || sent == null || !request.carriesToken() || wanted) {
      return false;
    } else if (tokenRenewed) {
      oauth2.pauseRenewals(session.user);
      return false;
    }
    boolean dropped = oauth2.invalidateToken(session.user, HeaderFields.decode(sent));
    List<Request> latest = session.latestRequests;
    String fresh = Objects.requireNonNull(request.build().fields().first("Authorization"));
    session.latestRequests = latest;
    if (fresh.equals(sent)) {
      if (dropped) {
        oauth2.pauseRenewals(session.user);
      }
      return false;
    }
    tokenRenewed = true;
    message = message.with(message.fields().without("Authorization").plus("Authorization", fresh));
    span().count("http.retries", 1);
    traceNote("The OAuth2 token was refused, so the request goes again with a new one.");
    submit();
    return true;
  }

  private void traceNote(String sentence) {
    if (context.tracing()) {
      context.trace(ExchangeTrace.note(sentence));
    }
  }

  /** Ends the step at the time the reply was complete, so the checks add no latency. */
  Response complete() {
    HttpExchange last = exchange();
    Response response;
    try {
      if (failure != null) {
        throw failure;
      }
      response = new Response(last.response(), message.url(), last.endedAt() - span().start());
      if (!request.acceptedStatus.test(response.status())) {
        throw response.statusFailure();
      }
      if (handshakeCheck != null) {
        handshakeCheck.accept(response);
      }
      if (request.checks != null) {
        request.checks.accept(response);
      }
    } catch (RuntimeException | Error failed) {
      closeStream();
      span().fail(failed, last.endedAt());
      throw failed;
    }
    span().end(last.endedAt());
    return response;
  }

  void abort(Throwable why) {
    if (exchange != null) {
      pool.cancel(exchange);
    }
    closeStream();
    if (span != null) {
      span.fail(why, context.now());
    }
  }

  private void closeStream() {
    if (inbox != null) {
      pool.close(inbox);
    }
  }

  private StepSpan span() {
    return Objects.requireNonNull(span);
  }

  private HttpExchange exchange() {
    return Objects.requireNonNull(exchange);
  }
}
