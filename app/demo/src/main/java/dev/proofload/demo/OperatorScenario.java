package dev.proofload.demo;

import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.User;
import dev.proofload.demo.dialer.Switchboard.CallCounts;
import dev.proofload.http.Http;
import dev.proofload.http.Request;
import dev.proofload.spi.PhaseDirector;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/** Works at the {@link Dialer}: takes a call, talks, and records the result. */
public final class OperatorScenario implements Scenario {
  private static final int MAX_OPERATORS = 1000;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /**
   * Twenty operators, repeated three times, so that a comparison has enough runs for a significance
   * test.
   */
  public static Plan plan(String url) {
    Feed operators =
        Feed.of(
            IntStream.range(0, MAX_OPERATORS)
                .mapToObj(
                    n ->
                        Map.of(
                            "login", "operator" + (n + 1),
                            "talk", (100 + n % 5 * 20) + "ms..300ms",
                            "wrap_up", (20 + n % 3 * 20) + "ms"))
                .toList(),
            Feed.Order.PER_USER);
    return Plan.of(
            "operator",
            OperatorScenario::new,
            Load.users(20, Duration.ofSeconds(3)).warmup(Duration.ofMillis(1500)))
        .set("base", url)
        .feed("operators", operators)
        .require("missed / calls < 3%")
        .using(PhaseDirector.repeat(3));
  }

  @Override
  public void start(User user) {
    post(user, "login").send();
  }

  @Override
  public void run(User user) {
    Feed.Row own = user.feed("operators");
    post(user, "ready").send();
    do {
      user.think(POLL_INTERVAL);
    } while (http(user).get("/operators/{id}/line", own.get("login")).send().status() == 204);
    user.think(Think.parse(own.get("talk")).draw(user.random()));
    CallCounts counts = post(user, "result").body("promised to pay").send().json(CallCounts.class);
    user.count("calls", counts.calls());
    user.count("missed", counts.missed());
    user.think(Think.parse(own.get("wrap_up")).draw(user.random()));
  }

  @Override
  public void stop(User user) {
    post(user, "logout").send();
  }

  private static Request post(User user, String action) {
    return http(user).post("/operators/{id}/" + action, user.feed("operators").get("login"));
  }

  private static Http http(User user) {
    return Http.of(user, user.setting("base"));
  }
}
