package dev.proofload.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.proofload.Load;
import dev.proofload.Mix;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.User;
import dev.proofload.http.Http;

/** The visitors of {@code proofload demo}: most browse, some search, and a few buy. */
public final class ShopperScenario {
  private ShopperScenario() {}

  public static Plan plan(String shopUrl) {
    Load load =
        Load.rate(
                Stage.ramp(50, 200, ofSeconds(3)).named("ramp"),
                Stage.hold(200, ofSeconds(4)).named("hold"))
            .warmup(ofSeconds(2));
    return Plan.of("shopper", ShopperScenario::visits, load)
        .set("base", shopUrl)
        .require("p95 < 250ms")
        .describedAs("The demo shop", "");
  }

  private static Mix visits() {
    return Mix.of("browse", 65, ShopperScenario::browse)
        .and("search", 25, ShopperScenario::search)
        .and("buy", 10, ShopperScenario::buy);
  }

  private static void browse(User user) {
    shop(user).get("/items/{id}", user.random().nextInt(1, 5001)).send();
    user.think(ofMillis(100), ofMillis(300));
  }

  private static void search(User user) {
    shop(user).get("/search").query("q", "rope").send();
  }

  private static void buy(User user) {
    String cart = shop(user).post("/carts").json("{}").send().json("$.id");
    user.think(ofMillis(200));
    shop(user).post("/carts/{id}/pay", cart).send();
  }

  private static Http shop(User user) {
    return Http.of(user, user.setting("base"));
  }
}
