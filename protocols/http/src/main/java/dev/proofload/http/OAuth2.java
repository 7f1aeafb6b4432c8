package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.User;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.http.message.Url;
import dev.proofload.spi.ProtocolContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Where and how to get an OAuth2 token. Immutable. */
public final class OAuth2 {
  private static final Lookup ACCESS_TOKEN = Lookup.json("$.access_token");
  private static final Lookup EXPIRES_IN = Lookup.json("$.expires_in");
  private static final Duration MAX_RENEWAL_MARGIN = Duration.ofMinutes(1);
  private static final Duration RENEWAL_PAUSE = Duration.ofSeconds(5);

  private record Token(String header, Duration lifetime) {}

  private final String tokenUrl;
  private final String clientId;
  private final String clientSecret;
  private final Map<String, String> parameters;
  private final String key;

  private OAuth2(
      String tokenUrl, String clientId, String clientSecret, Map<String, String> parameters) {
    this.tokenUrl = tokenUrl;
    this.clientId = clientId;
    this.clientSecret = clientSecret;
    this.parameters = parameters;
    key = "OAuth2 " + List.of(tokenUrl, clientId, clientSecret, parameters);
  }

  /** The client credentials grant. A client with an empty secret is named in the form instead. */
  public static OAuth2 clientCredentials(String tokenUrl, String clientId, String clientSecret) {
    Url.parse(tokenUrl);
    return new OAuth2(tokenUrl, clientId, clientSecret, Map.of("grant_type", "client_credentials"));
  }

  /** Changes to the password grant. */
  public OAuth2 password(String user, String password) {
    return parameter("grant_type", "password")
        .parameter("username", user)
        .parameter("password", password);
  }

  public OAuth2 scope(String scope) {
    return parameter("scope", scope);
  }

  /** Sets a field of the token request, such as {@code audience}. */
  public OAuth2 parameter(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(parameters);
    more.put(name, value);
    return new OAuth2(tokenUrl, clientId, clientSecret, more);
  }

  String authorization(User user, Http http) {
    return user.shared(key, Token::lifetime, () -> fetch(http)).header();
  }

  /** Forgets a token that got a 401, and returns true, unless it is gone or renewals are paused. */
  boolean invalidateToken(User user, String authorization) {
    ProtocolContext context = ProtocolContext.of(user);
    return context.now() >= pausedUntil(user).get()
        && context.dropShared(key, token -> ((Token) token).header().equals(authorization));
  }

  /** A new token did not help, so further 401s must not each cause a token request. */
  void pauseRenewals(User user) {
    pausedUntil(user).set(ProtocolContext.of(user).now() + RENEWAL_PAUSE.toNanos());
  }

  private AtomicLong pausedUntil(User user) {
    return user.shared(key + " pause", () -> new AtomicLong(Long.MIN_VALUE));
  }

  void forEachSecret(BiConsumer<String, String> nameAndValue) {
    nameAndValue.accept("client_secret", clientSecret);
    parameters.forEach(nameAndValue);
  }

  private Token fetch(Http http) {
    Request request = http.post(tokenUrl).named("OAuth2 token").anonymous();
    parameters.forEach(request::form);
    if (clientSecret.isEmpty()) {
      request.form("client_id", clientId);
    } else {
      request.basicAuth(
          PercentEncoding.encodeValue(clientId), PercentEncoding.encodeValue(clientSecret));
    }
    try {
      Response response = request.header("Accept", "application/json").send();
      Duration lifetime =
          response
              .find(EXPIRES_IN)
              .filter(seconds -> seconds.matches("\\d{1,8}(\\.\\d+)?"))
              .map(seconds -> Duration.ofMillis((long) (Double.parseDouble(seconds) * 1000)))
              .filter(Duration::isPositive) // Some issuers write 0 for a token with no end.
              .map(OAuth2::untilRenewal)
              .orElse(Load.FOREVER);
      return new Token("Bearer " + response.get(ACCESS_TOKEN), lifetime);
    } catch (Failure e) {
      throw new Failure("no OAuth2 token", e.kind() + ": " + e.getMessage());
    }
  }

  /** Early enough that a request which carries the old token still arrives in time. */
  private static Duration untilRenewal(Duration valid) {
    Duration margin = valid.dividedBy(4);
    return valid.minus(margin.compareTo(MAX_RENEWAL_MARGIN) < 0 ? margin : MAX_RENEWAL_MARGIN);
  }
}
