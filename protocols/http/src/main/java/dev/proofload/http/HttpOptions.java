package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Plan;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.wire.ClientCertificate;
import dev.proofload.http.wire.DnsCache;
import dev.proofload.http.wire.ProxyConfig;
import dev.proofload.http.wire.Route;
import dev.proofload.http.wire.TlsConfig;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How requests are sent: for a whole plan with {@link Plan#using}, or for one session with {@link
 * Http#configure}. Immutable. Each method throws {@link BadInput} for a value or file that cannot
 * be used, so mistakes show before any load.
 */
public final class HttpOptions implements Plan.Option, Cloneable {
  private static final HttpOptions DEFAULTS = new HttpOptions();
  private static final int MAX_BODY_LIMIT = 1 << 30;
  private static final int MAX_SHARED_CONNECTIONS = 100_000;

  // Set only on a fresh copy, in with(), before anyone else can see it.
  Duration timeout = Duration.ofSeconds(30);
  Route route = Route.DIRECT;
  HeaderFields headers = HeaderFields.NONE.plus("User-Agent", "proofload");
  @Nullable OAuth2 oauth2;
  int redirects = 10;
  boolean cookies = true;
  boolean newConnectionPerIteration;
  boolean newCookiesPerIteration;
  int maxBody = 10 << 20;
  int http2Connections;

  private HttpOptions() {}

  public static HttpOptions defaults() {
    return DEFAULTS;
  }

  /** For a whole request, from connecting to the last byte, redirects included. 30 s by default. */
  public HttpOptions timeout(Duration timeout) {
    return with(options -> options.timeout = checkTimeout(timeout));
  }

  /** Accepts any server certificate. */
  public HttpOptions insecure(boolean insecure) {
    return with(TlsConfig.of(insecure, route.tls().cacert(), route.tls().clientCertificate()));
  }

  /** Trusts the certificates in a PEM file, in place of Java's own list. */
  public HttpOptions cacert(Path pem) {
    return with(
        TlsConfig.of(
            route.tls().insecure(), PlanInputs.file(pem), route.tls().clientCertificate()));
  }

  /** Presents a client certificate. Both files are PEM, and they may be the same file. */
  public HttpOptions cert(Path cert, Path key) {
    return cert(cert, key, "");
  }

  /** The same, with a key that is encrypted as PKCS#8 (BEGIN ENCRYPTED PRIVATE KEY). */
  public HttpOptions cert(Path cert, Path key, String password) {
    ClientCertificate identity =
        new ClientCertificate(PlanInputs.file(cert), PlanInputs.file(key), password);
    return with(TlsConfig.of(route.tls().insecure(), route.tls().cacert(), identity));
  }

  /** Offers HTTP/2 over TLS, and assumes that a server without TLS speaks it. */
  public HttpOptions http2(boolean http2) {
    return with(
        options -> {
          options.route = route.withHttp2(http2);
          options.http2Connections = http2 ? http2Connections : 0;
        });
  }

  /**
   * Turns HTTP/2 on, and makes all users share this many connections to each server. Each request
   * is a stream, and users keep their own cookies.
   */
  public HttpOptions http2Connections(int shared) {
    if (shared < 1 || shared > MAX_SHARED_CONNECTIONS) {
      throw new BadInput(
          "Users cannot share %s connections. Give a number from 1 to 100,000.".formatted(shared));
    }
    return http2(true).with(options -> options.http2Connections = shared);
  }

  /** {@code http://[user:password@]host:port}, or the same with {@code socks5://}. */
  public HttpOptions proxy(String url) {
    return with(options -> options.route = route.with(ProxyConfig.parse(url)));
  }

  /**
   * Gives hosts fixed addresses, as curl's {@code --resolve} does: {@code HOST:PORT:ADDRESS,…}. The
   * URL's host is still used for {@code Host}, SNI, the certificate and cookies.
   */
  public HttpOptions resolve(String... entries) {
    return with(
        options -> options.route = route.with(route.destinations().withResolve(List.of(entries))));
  }

  /**
   * Connects to other hosts or ports, as curl's {@code --connect-to} does: {@code
   * HOST:PORT:TO_HOST:TO_PORT}, where any part may be empty. The first entry that matches applies,
   * and those of a later call come first.
   */
  public HttpOptions connectTo(String... entries) {
    return with(
        options ->
            options.route = route.with(route.destinations().withConnectTo(List.of(entries))));
  }

  /** Drops a header that these options would send, such as {@code User-Agent}. */
  public HttpOptions withoutHeader(String name) {
    return with(options -> options.headers = headers.without(name));
  }

  /** Sets a header for every request that does not have its own. */
  public HttpOptions header(String name, String value) {
    try {
      return with(
          options ->
              options.headers = HeaderFields.NONE.plusText(name, value).withDefaults(headers));
    } catch (Failure e) {
      throw new BadInput(e.getMessage() + ". Write it on one line.", e);
    }
  }

  public HttpOptions basicAuth(String user, String password) {
    return header("Authorization", HeaderFields.basicAuth(user + ":" + password));
  }

  public HttpOptions bearer(String token) {
    return header("Authorization", "Bearer " + token);
  }

  /** Sends a bearer token that all users share, and that is renewed before it expires. */
  public HttpOptions oauth2(OAuth2 oauth2) {
    return with(options -> options.oauth2 = oauth2);
  }

  /** Asks for compressed replies, as browsers do. They are decompressed even without this. */
  public HttpOptions compressed() {
    return header("Accept-Encoding", "gzip, deflate, br, zstd");
  }

  /** How many redirects to follow; 10 by default. With 0, a redirect is the response. */
  public HttpOptions redirects(int most) {
    return with(options -> options.redirects = checkRedirects(most));
  }

  /** Whether each user keeps the cookies that it is sent, as it does by default. */
  public HttpOptions cookies(boolean keep) {
    return with(options -> options.cookies = keep);
  }

  /** Makes each iteration connect afresh, as a new visitor would. */
  public HttpOptions newConnectionPerIteration(boolean fresh) {
    return with(options -> options.newConnectionPerIteration = fresh);
  }

  /** Makes each iteration begin with no cookies, as a new visitor would. */
  public HttpOptions newCookiesPerIteration(boolean fresh) {
    return with(options -> options.newCookiesPerIteration = fresh);
  }

  /** The largest body that can be read; 10 MiB by default. A larger one is counted and dropped. */
  public HttpOptions maxBody(long bytes) {
    if (bytes < 1 || bytes > MAX_BODY_LIMIT) {
      throw new BadInput(
          "Bodies of up to %s bytes cannot be kept. Give a size from 1 byte to 1 GiB."
              .formatted(bytes));
    }
    return with(options -> options.maxBody = (int) bytes);
  }

  HttpOptions addresses(DnsCache addresses) {
    return with(options -> options.route = route.with(addresses));
  }

  static Duration checkTimeout(Duration timeout) {
    if (Durations.check("timeout", timeout).isZero()) {
      throw new BadInput("A timeout of 0 would fail every request. Give a time such as 30s.");
    }
    return timeout;
  }

  static int checkRedirects(int most) {
    if (most < 0 || most > 100) {
      throw new BadInput(
          "Cannot follow %s redirects. Give a number from 0 to 100.".formatted(most));
    }
    return most;
  }

  private HttpOptions with(TlsConfig tls) {
    tls.load(route.http2());
    return with(options -> options.route = route.with(tls));
  }

  private HttpOptions with(Consumer<HttpOptions> change) {
    try {
      HttpOptions copy = (HttpOptions) clone();
      change.accept(copy);
      if (copy.http2Connections > 0 && copy.newConnectionPerIteration) {
        throw new BadInput(
            "Users who share HTTP/2 connections cannot each connect afresh. Drop one of the two options.");
      }
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
