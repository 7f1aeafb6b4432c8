package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Reply;
import dev.proofload.http.message.Url;
import dev.proofload.http.wire.Exchange;
import dev.proofload.http.wire.Inbox;
import dev.proofload.http.wire.Pool;
import dev.proofload.http.wire.Route;
import dev.proofload.http.wire.Troubles;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Span;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One sending of a request, on its user's thread: a step, with an exchange for each redirect. */
final class Call implements BooleanSupplier {
  private static final String[] STATUS_COUNTERS =
      IntStream.range(0, 1000).mapToObj(status -> "http.status." + status).toArray(String[]::new);

  private final Request request;
  private final Session session;
  private final Instruments instruments;
  private final HttpOptions options;
  private final @Nullable Inbox<?> inbox;
  private final Route route;
  private final Pool pool;
  private Message message;
  private @Nullable Consumer<Response> handshake;
  private @Nullable Span span;
  private @Nullable Exchange exchange;
  private @Nullable Failure failure;
  private long deadline;
  private int followed;
  private boolean renewed;
  private boolean settled;

  /** Does what comes before the clock starts, such as fetching a token. */
  Call(Request request, @Nullable Inbox<?> inbox, Fields extra) {
    this.request = request;
    this.inbox = inbox;
    session = request.session;
    instruments = session.instruments;
    options = session.options();
    Message built = request.message();
    message = inbox == null ? built : built.with(extra.over(built.fields()));
    route = inbox == null ? options.route : options.route.withHttp2(false);
    pool = session.poolFor(inbox);
    session.prepare(message.url().origin(), route);
  }

  static boolean isRedirect(int status) {
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
  }

  /** Adds the check that a stream's opening must pass. */
  Call requiring(Consumer<Response> handshake) {
    this.handshake = handshake;
    return this;
  }

  Response run() {
    session.latest = List.of(request);
    begin();
    try {
      do {
        instruments.await(this, Instruments.NEVER);
      } while (!advance());
    } catch (RuntimeException | Error stopped) {
      abort(stopped);
      throw stopped;
    }
    return conclude();
  }

  /** Whether the current exchange is done. */
  @Override
  public boolean getAsBoolean() {
    return exchange().done();
  }

  boolean settled() {
    return settled;
  }

  void begin() {
    session.enterIteration();
    span = instruments.begin(request.step);
    deadline =
        span.start() + Objects.requireNonNullElse(request.timeout, options.timeout).toNanos();
    submit();
  }

  private void submit() {
    int limit = request.discards ? Reply.DROP : options.maxBody;
    exchange = new Exchange(session.withCookies(message), route, deadline, limit, inbox);
    pool.submit(exchange);
  }

  /** Takes in a finished exchange, and returns false if that led to another. */
  boolean advance() {
    Exchange done = exchange();
    count(done);
    try {
      Reply reply = done.reply();
      span().count(STATUS_COUNTERS[reply.status()], 1);
      List<String> refusals = session.keepCookies(reply, message);
      if (instruments.tracing()) {
        Response shown = new Response(reply, message.url(), 0);
        for (Lookup secret : request.secrets) {
          shown
              .find(secret)
              .ifPresent(value -> instruments.conceal(all -> all.accept("secret", value)));
        }
        instruments.trace(Trace.of(done.message()) + Trace.of(reply));
        refusals.forEach(this::note);
      }
      if (isRedirect(reply.status()) ? follow(reply) : reply.status() == 401 && renewToken()) {
        return false;
      }
      span().time("http.first_byte", done.firstByteAt() - span().start());
    } catch (Failure failed) {
      failure = failed;
      Troubles.fault(failed).ifPresent(instruments::fault);
      if (instruments.tracing() && !done.replied()) {
        instruments.trace(Trace.of(done.message()));
      }
    }
    settled = true;
    return true;
  }

  private void count(Exchange done) {
    Span step = span();
    step.count("bytes.sent", done.sent());
    step.count("bytes.received", done.received());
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

  private boolean follow(Reply reply) {
    int most = request.redirects < 0 ? options.redirects : request.redirects;
    String location = reply.fields().first("Location");
    if (most == 0 || location == null || location.isBlank()) {
      return false;
    } else if (++followed > most) {
      throw new Failure(
          "too many redirects", "Still redirected after " + Numbers.count(most, "redirect"));
    }
    Url to;
    try {
      to = message.resolve(location);
    } catch (BadInput notUrl) {
      throw new Failure("bad redirect", "The Location header is not an HTTP URL");
    }
    session.prepare(to.origin(), route);
    message = message.redirected(reply.status(), to);
    if (instruments.tracing()) {
      note("Redirect %s: %s %s".formatted(followed, message.method(), to));
    }
    submit();
    return true;
  }

  /** Sends the request again, once, if its token was refused and there is a new one. */
  private boolean renewToken() {
    OAuth2 oauth2 = options.oauth2;
    String sent = message.fields().first("Authorization");
    boolean wanted = request.accepted.test(401) && !request.accepted.test(200);
    if (oauth2 == null || sent == null || !request.carriesToken() || wanted) {
      return false;
    } else if (renewed) {
      oauth2.pauseRenewals(session.user);
      return false;
    }
    boolean dropped = oauth2.drop(session.user, Fields.decode(sent));
    List<Request> latest = session.latest;
    String fresh = Objects.requireNonNull(request.message().fields().first("Authorization"));
    session.latest = latest;
    if (fresh.equals(sent)) {
      if (dropped) {
        oauth2.pauseRenewals(session.user);
      }
      return false;
    }
    renewed = true;
    message = message.with(message.fields().without("Authorization").plus("Authorization", fresh));
    span().count("http.retries", 1);
    note("The OAuth2 token was refused, so the request goes again with a new one.");
    submit();
    return true;
  }

  private void note(String sentence) {
    if (instruments.tracing()) {
      instruments.trace(Trace.note(sentence));
    }
  }

  /** Ends the step at the time when the reply was whole, whatever the checks take. */
  Response conclude() {
    Exchange last = exchange();
    Response response;
    try {
      if (failure != null) {
        throw failure;
      }
      response = new Response(last.reply(), message.url(), last.endedAt() - span().start());
      if (!request.accepted.test(response.status())) {
        throw response.unexpected();
      }
      if (handshake != null) {
        handshake.accept(response);
      }
      if (request.checks != null) {
        request.checks.accept(response);
      }
    } catch (RuntimeException | Error failed) {
      release();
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
    release();
    if (span != null) {
      span.fail(why, instruments.now());
    }
  }

  private void release() {
    if (inbox != null) {
      pool.close(inbox);
    }
  }

  private Span span() {
    return Objects.requireNonNull(span);
  }

  private Exchange exchange() {
    return Objects.requireNonNull(exchange);
  }
}
