package dev.proofload.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;

/**
 * Who may do what. People log in as {@code userN} with the password {@code secretN}; programs get a
 * token as the client {@code demo} with the secret {@code demo-secret}.
 */
final class ShopAccounts {
  private static final String CLIENT = "demo:demo-secret";
  private static final String BASIC =
      "Basic " + Base64.getEncoder().encodeToString(CLIENT.getBytes(UTF_8));

  private final SignedTokens tokens;
  private final Duration tokenLifetime;

  ShopAccounts(SignedTokens tokens, Duration tokenLifetime) {
    this.tokens = tokens;
    this.tokenLifetime = tokenLifetime;
  }

  DemoResponse form(DemoRequest request) {
    String session = tokens.issue("visit", "guest");
    return DemoResponse.page(
            """
            <form method="post" action="/login">
              <input type="hidden" name="_csrf" value="%s">
              <input name="user"> <input name="password" type="password"> <button>Log in</button>
            </form>
            """
                .formatted(tokens.sign("csrf", session)))
        .withHeader("Set-Cookie", cookie(session));
  }

  DemoResponse login(DemoRequest request) {
    String user = request.field("user");
    if (!request.field("_csrf").equals(tokens.sign("csrf", request.cookie("session")))) {
      return DemoResponse.error(403, "the form's _csrf does not belong to this session");
    } else if (!user.matches("user\\d{1,9}")
        || !request.field("password").equals(user.replace("user", "secret"))) {
      return DemoResponse.error(401, "wrong user or password");
    }
    boolean browser = request.header("Accept").contains("text/html");
    return (browser ? DemoResponse.redirect("/shop") : DemoResponse.json(200, Map.of("user", user)))
        .withHeader("Set-Cookie", cookie(tokens.issue("session", user)));
  }

  DemoResponse account(DemoRequest request) {
    return tokens
        .verify("session", request.cookie("session"))
        .map(session -> DemoResponse.json(200, Map.of("user", session.subject())))
        .orElseGet(() -> DemoResponse.error(401, "log in first"));
  }

  DemoResponse token(DemoRequest request) {
    if (!request.header("Authorization").equals(BASIC)
        && !CLIENT.equals(request.field("client_id") + ":" + request.field("client_secret"))) {
      return DemoResponse.error(401, "invalid_client");
    } else if (!request.field("grant_type").equals("client_credentials")) {
      return DemoResponse.error(400, "unsupported_grant_type");
    }
    String token = tokens.issue("token", "demo");
    return DemoResponse.json(
        200,
        Map.of(
            "access_token",
            token,
            "token_type",
            "Bearer",
            "expires_in",
            tokenLifetime.toSeconds()));
  }

  Function<DemoRequest, DemoResponse> requireToken(Function<DemoRequest, DemoResponse> route) {
    return request ->
        tokens
            .verify("token", request.header("Authorization").replaceFirst("^Bearer ", ""))
            .filter(token -> token.age().compareTo(tokenLifetime) < 0)
            .map(token -> route.apply(request))
            .orElseGet(
                () ->
                    DemoResponse.error(401, "invalid_token")
                        .withHeader("WWW-Authenticate", "Bearer"));
  }

  private static String cookie(String session) {
    return "session=" + session + "; Path=/; HttpOnly";
  }
}
