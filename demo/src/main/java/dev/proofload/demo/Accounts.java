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
final class Accounts {
  private static final String CLIENT = "demo:demo-secret";
  private static final String BASIC =
      "Basic " + Base64.getEncoder().encodeToString(CLIENT.getBytes(UTF_8));

  private final Tickets tickets;
  private final Duration tokenLife;

  Accounts(Tickets tickets, Duration tokenLife) {
    this.tickets = tickets;
    this.tokenLife = tokenLife;
  }

  Reply form(Call call) {
    String session = tickets.issue("visit", "guest");
    return Reply.page(
            """
            <form method="post" action="/login">
              <input type="hidden" name="_csrf" value="%s">
              <input name="user"> <input name="password" type="password"> <button>Log in</button>
            </form>
            """
                .formatted(tickets.sign("csrf", session)))
        .with("Set-Cookie", cookie(session));
  }

  Reply login(Call call) {
    String user = call.field("user");
    if (!call.field("_csrf").equals(tickets.sign("csrf", call.cookie("session")))) {
      return Reply.error(403, "the form's _csrf does not belong to this session");
    } else if (!user.matches("user\\d{1,9}")
        || !call.field("password").equals(user.replace("user", "secret"))) {
      return Reply.error(401, "wrong user or password");
    }
    boolean browser = call.header("Accept").contains("text/html");
    return (browser ? Reply.redirect("/shop") : Reply.json(200, Map.of("user", user)))
        .with("Set-Cookie", cookie(tickets.issue("session", user)));
  }

  Reply account(Call call) {
    return tickets
        .check("session", call.cookie("session"))
        .map(session -> Reply.json(200, Map.of("user", session.subject())))
        .orElseGet(() -> Reply.error(401, "log in first"));
  }

  Reply token(Call call) {
    if (!call.header("Authorization").equals(BASIC)
        && !CLIENT.equals(call.field("client_id") + ":" + call.field("client_secret"))) {
      return Reply.error(401, "invalid_client");
    } else if (!call.field("grant_type").equals("client_credentials")) {
      return Reply.error(400, "unsupported_grant_type");
    }
    String token = tickets.issue("token", "demo");
    return Reply.json(
        200,
        Map.of("access_token", token, "token_type", "Bearer", "expires_in", tokenLife.toSeconds()));
  }

  Function<Call, Reply> needingToken(Function<Call, Reply> route) {
    return call ->
        tickets
            .check("token", call.header("Authorization").replaceFirst("^Bearer ", ""))
            .filter(token -> token.age().compareTo(tokenLife) < 0)
            .map(token -> route.apply(call))
            .orElseGet(() -> Reply.error(401, "invalid_token").with("WWW-Authenticate", "Bearer"));
  }

  private static String cookie(String session) {
    return "session=" + session + "; Path=/; HttpOnly";
  }
}
