package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;
import dev.proofload.http.OAuth2;
import java.time.Duration;

/** {@code until} times how long an answer takes to come, waits included. */
public class Ex06Polling implements Scenario {
  private Http http;

  @Override
  public void start(User user) {
    String base = user.setting("base");
    OAuth2 client = OAuth2.clientCredentials(base + "/oauth/token", "demo", "demo-secret");
    http = Http.of(user, base).configure(options -> options.oauth2(client));
  }

  @Override
  public void run(User user) {
    String order = http.post("/orders").send().json("$.id");
    user.until(
        "order is done",
        Duration.ofMillis(100),
        Duration.ofSeconds(10),
        () -> http.get("/orders/{id}", order).send().json("$.status").equals("DONE"));
  }
}
