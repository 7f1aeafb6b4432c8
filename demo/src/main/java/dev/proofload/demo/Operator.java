package dev.proofload.demo;

import dev.proofload.Director;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.User;
import dev.proofload.demo.dialer.Switchboard.Tally;
import dev.proofload.http.Http;
import dev.proofload.http.Request;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/** Works at the {@link Dialer}: takes a call, talks, and records the result. */
public final class Operator implements Scenario {
  private static final int MOST = 1000;
  private static final Duration GLANCE = Duration.ofMillis(50);

  /** Twenty operators, three times over, so that a comparison is a test. */
  public static Plan plan(String url) {
    Feed operators =
        Feed.of(
            IntStream.range(0, MOST)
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
            Operator::new,
            Load.users(20, Duration.ofSeconds(3)).warmup(Duration.ofMillis(1500)))
        .set("base", url)
        .feed("operators", operators)
        .require("missed / calls < 3%")
        .director(Director.repeat(3));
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
      user.think(GLANCE);
    } while (desk(user).get("/operators/{id}/line", own.get("login")).send().status() == 204);
    user.think(Think.parse(own.get("talk")).draw(user.random()));
    Tally tally = post(user, "result").body("promised to pay").send().json(Tally.class);
    user.count("calls", tally.calls());
    user.count("missed", tally.missed());
    user.think(Think.parse(own.get("wrap_up")).draw(user.random()));
  }

  @Override
  public void stop(User user) {
    post(user, "logout").send();
  }

  private static Request post(User user, String action) {
    return desk(user).post("/operators/{id}/" + action, user.feed("operators").get("login"));
  }

  private static Http desk(User user) {
    return Http.of(user, user.setting("base"));
  }
}
