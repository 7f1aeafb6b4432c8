package dev.proofload.examples;

import static java.time.Duration.ofSeconds;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.User;
import dev.proofload.http.Http;
import java.util.function.Supplier;

/** A class that supplies a plan brings its own load and rules. Flags still override them. */
public class Ex07WholePlan implements Supplier<Plan> {
  @Override
  public Plan get() {
    Load load =
        Load.rate(
                Stage.ramp(20, 200, ofSeconds(10)).named("ramp"),
                Stage.hold(200, ofSeconds(20)).named("hold"))
            .warmup(ofSeconds(3));
    return Plan.of("search", () -> Ex07WholePlan::search, load)
        .require("p95 < 2s")
        .abortUnless("errors < 20% over 5s");
  }

  private static void search(User user) {
    Http.of(user, user.setting("base")).get("/search?q={word}", "rope").send();
  }
}
