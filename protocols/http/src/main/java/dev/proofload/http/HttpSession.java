package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.http.loop.NettyLoop;
import dev.proofload.http.message.CookieJar;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
import dev.proofload.http.wire.ConnectionPool;
import dev.proofload.http.wire.HttpWarmup;
import dev.proofload.http.wire.LoopTransport;
import dev.proofload.http.wire.ProxyConfig;
import dev.proofload.http.wire.Route;
import dev.proofload.http.wire.StreamInbox;
import dev.proofload.spi.ProtocolContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state behind an {@link Http}. There is one for each user, so it stays small. */
final class HttpSession implements Secrets {
  final ProtocolContext context;
  final @Nullable Url base;
  final ConnectionPool pool;
  final CookieJar cookieJar = new CookieJar();
  final User user;
  private final Http http;
  private final LoopTransport transport;
  private ConnectionPool requestPool;
  private HttpOptions options = HttpOptions.defaults();
  private long iteration;

  /** The latest requests, whose values a server's error may echo. */
  List<Request> latestRequests = List.of();

  HttpSession(User user, String base, Http http) {
    this.user = user;
    this.http = http;
    this.base = base.isEmpty() ? null : user.shared("HTTP base " + base, () -> Url.parse(base));
    context = ProtocolContext.of(user);
    transport = ((NettyLoop) context.loop()).transport();
    // Shared by all users, because thousands of separate copies would not fit in the CPU's cache.
    LongSupplier clock = user.shared("HTTP clock", () -> context::now);
    pool = new ConnectionPool(transport, clock);
    requestPool = pool;
    iteration = -1;
    setOptions(context.option(HttpOptions.class).orElse(options));
    context.addSecrets(this);
  }

  HttpOptions options() {
    return options;
  }

  void setOptions(HttpOptions changed) {
    options = changed;
    user.shared(
        changed.route.http2() ? "HTTP/2 rehearsal" : "HTTP/1.1 rehearsal",
        () -> HttpWarmup.run(transport, changed.route.http2()));
    requestPool = changed.http2Connections == 0 ? pool : sharedPool(changed.http2Connections);
    if (base != null) {
      prepareTls(base.origin(), changed.route);
    }
  }

  /**
   * Users are assigned to loops in the same way, so a pool's users share its loop where possible.
   */
  private ConnectionPool sharedPool(int pools) {
    return user.shared(
        "HTTP/2 connection " + user.id() % pools + " of " + pools,
        () -> new ConnectionPool(transport, context::now));
  }

  /** A stream always has a connection of this session's own. */
  ConnectionPool poolFor(@Nullable StreamInbox<?> stream) {
    return stream == null ? requestPool : pool;
  }

  /** Sets TLS up on first need: off the loop, and as shared work outside the metrics. */
  void prepareTls(Origin origin, Route route) {
    if (origin.tls() && !route.tls().loaded(route.http2())) {
      user.shared("TLS " + route.tls() + route.http2(), () -> route.tls().load(route.http2()));
    }
  }

  /** Whether the session's credentials are meant for an origin. */
  boolean isBaseOrigin(Origin origin) {
    return base == null || base.origin().equals(origin);
  }

  /** The Authorization header of the shared token, which may have to be fetched first. */
  @Nullable String token() {
    return options.oauth2 == null ? null : options.oauth2.authorization(user, http);
  }

  /** Drops what an earlier iteration left, if the options say so. Call it before any use of it. */
  void enterIteration() {
    if ((options.newConnectionPerIteration || options.newCookiesPerIteration)
        && iteration != context.iterationsBegun()) {
      iteration = context.iterationsBegun();
      if (options.newConnectionPerIteration) {
        pool.closeIdle();
      }
      if (options.newCookiesPerIteration) {
        cookieJar.clear();
      }
    }
  }

  WireRequest withCookies(WireRequest message) {
    String cookies =
        cookieJar.isEmpty() ? "" : cookieJar.header(message.url(), message.fields(), context.now());
    if (cookies.isEmpty()) {
      return message;
    }
    String own = message.fields().first("Cookie");
    return message.with(
        message
            .fields()
            .without("Cookie")
            .plus("Cookie", own == null ? cookies : own + "; " + cookies));
  }

  /** Returns a sentence for each cookie that was refused. */
  List<String> storeCookies(WireResponse reply, WireRequest request) {
    List<String> lines = reply.head().cookies();
    if (lines.isEmpty()) {
      return List.of();
    } else if (!options.cookies) {
      return List.of("Set-Cookie was ignored: cookies are turned off.");
    }
    List<String> refusals = new ArrayList<>(0);
    Supplier<@Nullable String> date = () -> reply.fields().first("Date");
    for (String line : lines) {
      String refusal = cookieJar.store(line, request.url(), request.fields(), date, context.now());
      if (refusal != null) {
        refusals.add(refusal);
      }
    }
    return refusals;
  }

  void setCookie(String name, String value) {
    enterIteration();
    if (base == null) {
      throw new BadInput("A cookie needs a host. Open the session with Http.of(user, base).");
    } else if (value.contains(";")) {
      throw new Failure("bad value", "The cookie %s cannot hold a semicolon".formatted(name));
    }
    String line = name + "=" + HeaderFields.NONE.plusText(name, value).value(0) + "; Path=/";
    // A browser holds a cookie with one of these prefixes only if it is Secure.
    boolean secure = name.startsWith("__") && name.matches("(?i)__(Host|Secure)-.*");
    String refusal =
        cookieJar.store(
            secure ? line + "; Secure" : line, base, options.headers, () -> null, context.now());
    if (refusal != null) {
      throw new Failure("bad value", refusal);
    }
  }

  @Override
  public void forEach(BiConsumer<String, String> nameAndValue) {
    RequestSecrets echoes = new RequestSecrets(nameAndValue);
    cookieJar.forEach((name, value) -> nameAndValue.accept("cookie", value));
    echoes.headers(options.headers);
    ProxyConfig proxy = options.route.proxy();
    if (proxy != null) {
      echoes.login(proxy.userInfo());
    }
    if (options.oauth2 != null) {
      options.oauth2.forEachSecret(nameAndValue);
    }
    latestRequests.forEach(request -> request.collectSecrets(echoes));
  }
}
