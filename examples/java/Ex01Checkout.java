package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;
import java.time.Duration;

/** A scenario is plain blocking code. Each user has its own instance, so fields are its state. */
public class Ex01Checkout implements Scenario {
  private Http http;

  @Override
  public void start(User user) {
    http = Http.of(user, user.setting("base")); // This user's session, closed with the user.
  }

  @Override
  public void run(User user) {
    String cart = http.post("/carts").body("{}").send().json("$.id");
    user.think(Duration.ofSeconds(1));
    user.step("pay", () -> http.post("/carts/{id}/pay", cart).send());
  }
}
