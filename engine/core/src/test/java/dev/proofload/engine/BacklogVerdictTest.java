package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Verdict;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Work that queues across the edge of the measured time. */
class BacklogVerdictTest {
  private final Simulation sim = new Simulation();

  @Test
  void aServerThatAnswersOnlyInTheGracePeriodFails() {
    Scenario scenario =
        user -> user.step("get", () -> sim.sleep(ofSeconds(7).minus(sim.elapsed())));

    Result result = sim.run(Plan.of(() -> scenario, Load.rate(10, ofSeconds(5))));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).contains("fell behind");
  }

  @Test
  void usersWhoQueueAtTheEndDoNotRaiseTheRate() {
    AtomicLong queueEnd = new AtomicLong();
    Scenario scenario =
        user ->
            user.step(
                "get",
                () -> {
                  queueEnd.set(Math.max(queueEnd.get(), sim.now()) + ofMillis(30).toNanos());
                  sim.sleep(Duration.ofNanos(queueEnd.get() - sim.now()));
                });

    Result result =
        sim.run(Plan.of(() -> scenario, Load.users(500, ofSeconds(5))).require("rate > 55"));

    assertThat(result.iterations().okRate()).isBetween(32.0, 35.0);
    assertThat(result.step("get").rate()).isBetween(32.0, 35.0);
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aFreezeThatEndsJustAfterTheLoadIsABacklog() {
    Scenario scenario =
        user -> {
          long now = sim.elapsed().toMillis();
          user.step("get", () -> sim.sleep(ofMillis(now < 1100 ? 50 : 3610 - now)));
        };

    assertThat(sim.run(Plan.of(() -> scenario, Load.rate(30, ofMillis(3500)))).reason())
        .contains("fell behind");
  }

  @Test
  void aFreezeAtTheStartDoesNotBecomeTheUsualTime() {
    Scenario scenario =
        user ->
            user.step(
                "get", () -> sim.sleep(ofMillis(Math.max(90, 4000 - sim.elapsed().toMillis()))));

    Result result = sim.run(Plan.of(() -> scenario, Load.rate(10, ofSeconds(8)).maxUsers(1)));

    // One user gets 45 answers in the last 4 s.
    assertThat(result.iterations().okRate()).isBetween(5.5, 6.0);
  }

  @Test
  void anEarlierThinkTimeDoesNotHideAWaitForAUser() {
    Scenario scenario =
        user -> {
          user.step("get", () -> sim.sleep(ofMillis(10)));
          user.think(ofMillis(990));
        };
    Load load = Load.rate(10, ofSeconds(3)).maxUsers(1).warmup(ofSeconds(1));

    Result result = sim.run(Plan.of(() -> scenario, load).grace(ofMillis(4500)));

    assertThat(result.step("get").latencyMs().max()).isGreaterThan(3000);
  }

  @Test
  void tooFewUsersForTheWarmUpsBacklogIsNotTheTargetsFail() {
    Scenario scenario = user -> user.step("get", () -> sim.sleep(ofMillis(990)));
    Load load = Load.rate(30, ofSeconds(5)).maxUsers(3).warmup(ofSeconds(2));

    Result result = sim.run(Plan.of(() -> scenario, load).grace(ofSeconds(4)));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("--max-users");
  }
}
