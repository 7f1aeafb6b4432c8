package dev.proofload.analysis.scale;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer.Check;
import dev.proofload.analysis.SimulatedAnalysis;
import dev.proofload.analysis.scale.Scalability.Doubt;
import dev.proofload.analysis.scale.SweepAnswer.Level;
import dev.proofload.engine.Simulation;
import org.junit.jupiter.api.Test;

class SweepTest {
  private static final Law PLANTED = new Law(10, 0.05, 0.002);
  private static final Sweep SWEEP = Sweep.of(1, 2, 4, 8, 16, 32, 64);

  private final Simulation time = new Simulation();
  private int inProgress;

  /** A server that obeys the law, and is slow for its first five seconds. */
  private Plan plan() {
    return Plan.of(
        "work",
        () ->
            user -> {
              double cold = time.elapsed().toSeconds() < 5 ? 3 : 1;
              inProgress++;
              time.sleep(
                  ofNanos(Math.round(cold * 1e9 * inProgress / PLANTED.throughput(inProgress))));
              inProgress--;
            },
        Load.users(1, ofSeconds(60)).warmup(ofSeconds(2)));
  }

  private SweepAnswer sweep(Sweep sweep, Plan plan) {
    return (SweepAnswer) SimulatedAnalysis.run(time, sweep.over(plan));
  }

  @Test
  void findsThePlantedLawDespiteAColdStart() {
    SweepAnswer answer = sweep(SWEEP, plan());

    answer.result().assertPassed();
    assertThat(answer.levels()).extracting(Level::users).isEqualTo(SWEEP.users());
    assertThat(answer.levels().getFirst().throughput()).isCloseTo(10, withinPercentage(0.5));
    assertThat(answer.scalability().contention()).isCloseTo(0.05, withinPercentage(5));
    assertThat(answer.scalability().coherency()).isCloseTo(0.002, withinPercentage(5));
    assertThat(answer.summary().get("peak_users").asDouble()).isCloseTo(21.8, withinPercentage(2));
    assertThat(answer.summary().get("knee_users").asInt()).isEqualTo(16);
    assertThat(answer.summary().get("phases")).hasSize(7);
  }

  @Test
  void aRuleThatBreaksAtALevelFailsTheSweepWhichStillFits() {
    SweepAnswer answer = sweep(SWEEP, plan().require("p99 < 300ms"));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.FAIL);
    assertThat(answer.result().reason())
        .startsWith("At 32 users: 'p99 < 300ms' broke")
        .contains("peaks");
    assertThat(answer.checks())
        .filteredOn(c -> c.verdict() == Verdict.FAIL)
        .extracting(Check::name)
        .containsExactly("32 users", "64 users");
  }

  @Test
  void anAbortEndsTheSweep() {
    SweepAnswer answer = sweep(SWEEP, plan().abortUnless("p50 < 300ms"));

    assertThat(answer.levels()).extracting(Level::users).endsWith(32);
    assertThat(answer.scalability().points()).hasSize(5);
    assertThat(answer.result().verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aBusyGeneratorIsSaidAndNothingIsExtrapolated() {
    time.usingCpu(0.95);

    SweepAnswer answer = sweep(Sweep.of(1, 2, 4, 8), plan());

    assertThat(answer.scalability().doubt()).isEqualTo(Doubt.GENERATOR_LIMITED);
    assertThat(answer.summary().get("peak_users").isNull()).isTrue();
    assertThat(answer.result().reason())
        .contains("The generator was the limit at 1, 2, 4, 8 users");
  }

  @Test
  void aKilledSweepLeavesOutItsUnfinishedLevel() {
    Plan plan = SWEEP.over(plan());
    time.run(plan);

    var answer =
        (SweepAnswer)
            SimulatedAnalysis.replay(plan, time.history().subList(0, time.history().size() - 30));

    assertThat(answer.result().complete()).isFalse();
    assertThat(answer.result().reason()).startsWith("The run was killed. 6 of 7 levels ran.");
    assertThat(answer.scalability().peakUsers()).isCloseTo(21.8, withinPercentage(3));
  }

  @Test
  void aLevelThatCannotStartCostsNoEarlierLevel() {
    Scenario fiveLogins =
        new Scenario() {
          @Override
          public void start(User user) {
            if (user.id() >= 5) {
              throw new Failure("HTTP 429", "too many sessions");
            }
          }

          @Override
          public void run(User user) throws InterruptedException {
            time.sleep(ofMillis(100));
          }
        };

    SweepAnswer answer =
        sweep(SWEEP, Plan.of("work", () -> fiveLogins, Load.users(1, ofSeconds(1))));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).contains("HTTP 429", "3 of 7 levels ran");
    assertThat(answer.levels()).hasSize(3).allMatch(level -> level.result().passed());
  }

  @Test
  void scenariosShareEachLevelAndKeepTheirRules() {
    Plan plan =
        Plan.of(
                "a",
                () -> user -> time.sleep(ofMillis(100)),
                Load.rate(Stage.hold(30, ofSeconds(1)).named("hold")))
            .and("b", () -> user -> time.sleep(ofMillis(100)), Load.rate(10, ofSeconds(1)))
            .require("p99 < 1s during hold");

    SweepAnswer answer = sweep(Sweep.of(8), plan);

    answer.result().assertPassed();
    assertThat(answer.result().step("a").count()).isEqualTo(60);
    assertThat(answer.result().step("b").count()).isEqualTo(20);
    assertThatThrownBy(() -> Sweep.of(8, 1).over(plan)).hasMessageContaining("'b' no user");
  }

  @Test
  void runsFromJava() {
    SweepAnswer answer = Sweep.of(1, 3).run(Plan.of(() -> user -> {}, Load.iterations(1, 5)));

    assertThat(answer.levels()).extracting(Level::count).containsExactly(5L, 15L);
  }
}
