package dev.proofload.engine.recording;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.Verdict;
import dev.proofload.engine.Simulation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No waiting inside the measured time is lost. */
class HiddenWaitRecorderTest {
  private final Simulation sim = new Simulation();

  /** Replies take 10 ms, and none comes between two times. */
  private Scenario frozen(long fromMillis, long untilMillis) {
    return user ->
        user.step(
            "get",
            () -> {
              long now = sim.elapsed().toMillis();
              sim.sleep(
                  ofMillis(10 + (now >= fromMillis && now < untilMillis ? untilMillis - now : 0)));
            });
  }

  private Result run(Load load, Scenario scenario, String... rules) {
    return sim.run(Plan.of(() -> scenario, load).require(rules));
  }

  @ParameterizedTest
  @ValueSource(strings = {"*: max < 2s", "p50 < 1s"})
  void aScenarioThatIsNeverAnsweredHasARowAndFails(String rule) {
    Load load = Load.users(1, ofSeconds(5)).warmup(ofSeconds(1));
    Scenario silent = user -> user.step("lost", () -> sim.sleep(ofHours(1)));
    Scenario healthy = frozen(0, 0);

    Result result =
        sim.run(
            Plan.of("a", () -> healthy, load)
                .and("b", () -> silent, load)
                .grace(ofSeconds(2))
                .require(rule));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).contains("lost");
    assertThat(result.step("lost").failed()).isOne();
  }

  @Test
  void aFreezeThatBeginsInTheWarmUpShowsForItsMeasuredPart() {
    Result result =
        run(Load.users(10, ofSeconds(10)).warmup(ofSeconds(2)), frozen(1900, 5000), "max < 1s");

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.total().latencyMs().max()).isEqualTo(3010);
  }

  @Test
  void aFreezeShowsInEachStageThatItReaches() {
    Load load =
        Load.users(
            Stage.hold(5, ofSeconds(2)).named("ramp"),
            Stage.hold(5, ofSeconds(2)).named("hold"),
            Stage.hold(5, ofSeconds(4)).named("late"));

    Result result =
        run(
            load,
            frozen(1900, 4500),
            "max < 1s during hold",
            "get: max < 1s during hold",
            "max < 1s during late");

    assertThat(result.rules()).extracting(Result.RuleResult::actual).startsWith(2510., 2510., 510.);
  }

  @Test
  void aColdRequestInsideTheWarmUpStaysThere() {
    Scenario cold = frozen(0, 1500);
    Scenario journey =
        user ->
            user.step(
                "visit",
                () -> {
                  cold.run(user);
                  user.think(ofSeconds(2));
                  cold.run(user);
                });

    run(Load.users(1, ofSeconds(10)).warmup(ofSeconds(2)), journey, "*: max < 50ms").assertPassed();
  }

  @Test
  void aSlowFailureShowsInTheMaximum() {
    Scenario scenario =
        user ->
            user.step(
                "get",
                () -> {
                  sim.sleep(ofMillis(user.id() == 0 && user.iteration() == 50 ? 3000 : 10));
                  Integer.parseInt(user.id() == 0 && user.iteration() == 50 ? "x" : "1");
                });

    assertThat(run(Load.users(5, ofSeconds(10)), scenario).total().latencyMs().max())
        .isEqualTo(3000);
  }

  @ParameterizedTest
  @CsvSource({
    "p99 < 200ms, 7910",
    "get: p99 < 200ms, 7910",
    "p50 < 200ms, 3010",
    "mean < 200ms, 3208"
  })
  void aStallOfAllUsersCountsAsItWouldUnderASchedule(String rule, double millis) {
    Result result = run(Load.users(10, ofSeconds(10)), frozen(1000, 9000), rule);

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.rules().getFirst().actual()).isCloseTo(millis, withinPercentage(1));
    assertThat(result.reason()).contains("all users were stalled for 8");
    assertThat(result.total().latencyMs().p99()).isCloseTo(10, withinPercentage(0.1));
  }

  @Test
  void aStallThatOutlastsTheLoadCountsInFull() {
    Result result = run(Load.users(10, ofSeconds(10)), frozen(9500, 15_000), "p99 < 1s");

    assertThat(result.rules().getFirst().actual()).isCloseTo(5410, withinPercentage(1));
  }

  @Test
  void aStallThatThePercentileAllowsPasses() {
    run(Load.users(2, ofSeconds(100)), frozen(5000, 5800), "p99 < 50ms").assertPassed();
  }

  @Test
  void aStepThatIsAlwaysSlowIsNoStall() {
    Scenario quick = frozen(0, 0);
    Scenario journey =
        user -> {
          for (int i = 0; i < 200; i++) {
            quick.run(user);
          }
          user.step("export", () -> sim.sleep(ofSeconds(3)));
        };

    run(Load.users(1, ofSeconds(20)), journey, "p99 < 50ms").assertPassed();
  }

  @Test
  void oneUserWhoWaitsWhileOthersWorkIsNoStall() {
    Scenario stuck = frozen(1000, 9000);
    Scenario healthy = frozen(0, 0);

    run(
            Load.users(10, ofSeconds(10)),
            user -> (user.id() == 0 ? stuck : healthy).run(user),
            "p99 < 50ms")
        .assertPassed();
  }

  @Test
  void aHangOfOneScenarioIsNotHiddenByAnother() {
    Scenario hanging = frozen(5000, 99_000);
    Scenario healthy = user -> user.step("ping", () -> sim.sleep(ofMillis(5)));
    Load load = Load.users(2, ofSeconds(20));

    Result result =
        sim.run(
            Plan.of("a", () -> healthy, load).and("b", () -> hanging, load).grace(ofSeconds(2)));

    assertThat(result.reason()).contains("hung in 'get'");
  }

  @ParameterizedTest
  @CsvSource({"get: errors < 1%, FAIL", "*: errors < 1%, FAIL", "get: errors <= 100%, PASS"})
  void aStepsOwnRuleExcusesItsHangOnlyIfItAllowsSoMuch(String rule, Verdict verdict) {
    Scenario hanging = frozen(5000, 99_000);
    Scenario healthy = user -> user.step("ping", () -> sim.sleep(ofMillis(5)));
    Load load = Load.users(2, ofSeconds(20));

    Result result =
        sim.run(
            Plan.of("a", () -> healthy, load)
                .and("b", () -> hanging, load)
                .grace(ofSeconds(2))
                .require(rule));

    assertThat(result.verdict()).as(result.reason()).isEqualTo(verdict);
  }

  @Test
  void aRuleOnEachStepDoesNotExcuseAScenarioThatFailsBetweenItsSteps() {
    Scenario healthy = frozen(0, 0);
    Scenario broken =
        user -> {
          healthy.run(user);
          throw new IllegalStateException("wrong total");
        };

    Result result =
        sim.run(
            Plan.of("a", () -> healthy, Load.rate(150, ofSeconds(10)))
                .and("b", () -> broken, Load.rate(1, ofSeconds(10)))
                .require("*: errors < 1%"));

    assertThat(result.reason()).contains("'b' failed 10 of 10");
  }
}
