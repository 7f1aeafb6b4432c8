package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;
import java.time.Duration;

/** One user creates a shared value for all, unmeasured, and creates it again when it expires. */
public class Ex05SharedToken implements Scenario {
  @Override
  public void run(User user) {
    Http http = Http.of(user, user.setting("base"));
    String token = user.shared("token", Duration.ofSeconds(45), () -> newToken(http));
    http.post("/orders").header("Authorization", "Bearer " + token).send();
  }

  private static String newToken(Http http) {
    return http.post("/oauth/token")
        .form("grant_type", "client_credentials")
        .form("client_id", "demo")
        .form("client_secret", "demo-secret")
        .send()
        .json("$.access_token");
  }
}
