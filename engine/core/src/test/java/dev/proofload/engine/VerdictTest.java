package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProbeReading;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets the blame, from planted causes. */
class VerdictTest {
  private final Simulation sim = new Simulation();

  private Plan plan(Load load, long serviceMillis, String... rules) {
    Scenario scenario = user -> user.step("get", () -> sim.sleep(ofMillis(serviceMillis)));
    return Plan.of(() -> scenario, load).require(rules);
  }

  @Test
  void aHealthyRunPasses() {
    Result result = sim.run(plan(Load.rate(100, ofSeconds(5)), 20, "p99 < 50ms", "rate >= 100"));

    result.assertPassed();
    assertThat(result.rules()).extracting(Result.RuleResult::actual).containsExactly(20., 100., 0.);
  }

  @Test
  void aSlowServerFails() {
    Result result = sim.run(plan(Load.rate(100, ofSeconds(5)), 80, "get: p99 < 50ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).isEqualTo("'get: p99 < 50ms' broke: p99 of get was 80 ms.");
    assertThatThrownBy(result::assertPassed).hasMessageContaining("80 ms");
  }

  @Test
  void tooFewUsersIsInvalidAndNamesTheFlag() {
    Result result = sim.run(plan(Load.rate(100, ofSeconds(10)).maxUsers(10), 1000));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("--max-users");
    assertThat(result.iterations().missed()).isGreaterThan(500);
  }

  @Test
  void slowServiceFailsEvenWithTooFewUsers() {
    Result result = sim.run(plan(Load.rate(100, ofSeconds(10)).maxUsers(10), 1000, "p99 < 500ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10_000})
  void aStoppedGeneratorIsInvalidAndNamed(int cap) {
    sim.after(ofMillis(4003), () -> sim.freeze(ofSeconds(2)));

    Result result = sim.run(plan(Load.rate(100, ofSeconds(10)).maxUsers(cap), 5, "p99 < 100ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("the generator itself", "stood still for 2 s");
    assertThat(result.total().count()).isEqualTo(1000);
    assertThat(sim.intervals()).extracting(Interval::start).startsWith(0., 1., 2., 3., 4., 5., 6.);
  }

  @Test
  void aNeighbourWhoBurnsTheProcessorIsNotBlamedOnTheServer() {
    Scenario scenario =
        user ->
            user.step(
                "get",
                () -> {
                  sim.sleep(ofMillis(5));
                  if (user.iteration() % 10 == 0) {
                    sim.stall(ofMillis(50));
                  }
                });

    Result result = sim.run(Plan.of(() -> scenario, Load.iterations(1, 100)).require("p95 < 20ms"));

    assertThat(result.total().latencyMs().p95()).isEqualTo(55);
    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("held up its event loop for 500 ms");
  }

  @Test
  void aStoppedGeneratorDoesNotExcuseASlowServer() {
    sim.after(ofSeconds(4), () -> sim.freeze(ofSeconds(2)));

    Result result = sim.run(plan(Load.rate(100, ofSeconds(10)), 300, "p99 < 100ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aStoppedGeneratorThatBreaksNoRulePasses() {
    sim.after(ofSeconds(4), () -> sim.freeze(ofSeconds(2)));

    Result result = sim.run(plan(Load.rate(100, ofSeconds(10)), 5, "p99 < 3s"));

    assertThat(result.passed()).isTrue();
    assertThat(result.generator().pausedSeconds()).isCloseTo(2, withinPercentage(1));
  }

  @Test
  void aFlatOutRunThatTheGeneratorLimitsSaysSo() {
    Result result = sim.usingCpu(0.97).run(plan(Load.users(2, ofSeconds(5)), 1));

    assertThat(result.generator().limited()).isTrue();
    assertThat(result.notes()).anyMatch(note -> note.contains("The generator was the limit"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aBusyGeneratorDoesNotExcuseARateThatErrorsBroke(int oneIn) {
    Scenario scenario =
        user -> {
          sim.sleep(ofMillis(10));
          if (user.iteration() % oneIn == 0) {
            throw new Failure("HTTP 500", "down");
          }
        };
    Plan plan = Plan.of(() -> scenario, Load.users(1, ofSeconds(5))).require("rate > 80");

    assertThat(sim.usingCpu(0.97).run(plan).verdict()).isEqualTo(Verdict.FAIL);
  }

  /** Logins take 300 ms and requests 5 ms, and neither ends while the server is frozen. */
  private Result withLogins(Load load, int frozenFromSecond) {
    Supplier<Scenario> scenario =
        () ->
            new Scenario() {
              @Override
              public void start(User user) throws InterruptedException {
                serve(300);
              }

              @Override
              public void run(User user) throws InterruptedException {
                user.step("get", () -> serve(5));
              }

              private void serve(long millis) throws InterruptedException {
                long frozen = sim.elapsed().toMillis() - frozenFromSecond * 1000L;
                sim.sleep(ofMillis(millis + (frozen >= 0 && frozen < 3000 ? 3000 - frozen : 0)));
              }
            };
    return sim.run(Plan.of(scenario, load).require("p95 < 50ms"));
  }

  @Test
  void aFrozenServerFailsAlthoughThePoolWasWaitingForItsLogins() {
    assertThat(withLogins(Load.rate(100, ofSeconds(10)), 4).verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void waitingForLoginsThatTakeTheirUsualTimeIsTheGeneratorsLag() {
    Result result = withLogins(Load.rate(1000, ofSeconds(2)).users(1).maxUsers(1000), 100);

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("--users");
  }

  @Test
  void oneFailureAmongManyWhoStillThinkIsASmallShare() {
    Scenario entity =
        user -> {
          user.step("create", () -> Integer.parseInt(user.id() == 50 ? "x" : "1"));
          user.think(ofHours(1));
        };
    Plan plan = Plan.of(() -> entity, Load.users(200, ofSeconds(1)).think(Think.of(ofHours(1))));

    Result result = sim.run(plan);

    result.assertPassed();
    assertThat(result.rules().getFirst().actual()).isEqualTo(0.005);
  }

  @Test
  void aRunInWhichEveryoneOnlyThoughtDoesNotPass() {
    Scenario idler = user -> user.think(ofHours(1));

    assertThat(sim.run(Plan.of(() -> idler, Load.users(2, ofSeconds(1)))).reason())
        .contains("nothing was measured");
  }

  @Test
  void anAbortRuleOnTheRateStopsARunInWhichNothingEnds() {
    Result result =
        sim.run(plan(Load.users(2, ofSeconds(100)), 3_600_000).abortUnless("rate > 1 over 5s"));

    assertThat(result.reason()).contains("Stopped after 5 s");
  }

  @Test
  void anAbortRuleCountsTheIterationsThatAreUnderWay() {
    Scenario entity =
        user -> {
          user.step("create", () -> Integer.parseInt(user.id() == 50 ? "x" : "1"));
          user.think(ofSeconds(20));
        };
    Plan plan = Plan.of(() -> entity, Load.iterations(200, 1)).abortUnless("errors < 20%");

    sim.run(plan).assertPassed();
  }

  @Test
  void aClosedLoadWhoseTargetHangsAtTheEndFailsHoweverFewItsErrors() {
    Result result = withOutage(Load.users(2, ofSeconds(60)), 59.9, 999, 2);

    assertThat(result.total().failed()).isEqualTo(2);
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).contains("did not recover", "no step succeeded");
  }

  @ParameterizedTest
  @CsvSource({"errors < 1%, FAIL", "errors < 20%, PASS"})
  void aHangThatEndsIsHeldAgainstTheRuleOnErrorsByItsTime(String rule, Verdict verdict) {
    Result result = withOutage(Load.users(2, ofSeconds(60)), 20, 25, 2, rule);

    assertThat(result.total().failed()).isEqualTo(2);
    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.reason() + result.notes()).contains("10 s the users waited");
  }

  @Test
  void oneLostRequestAtTheEndIsNoHang() {
    Result result = withOutage(Load.users(5, ofSeconds(20)), 19.9, 999, 1);

    result.assertPassed();
    assertThat(result.total().failed()).isOne();
    assertThat(result.notes()).isEmpty();
  }

  /** Some of the users get no reply between two times, and time out after 10 s. */
  private Result withOutage(Load load, double from, double until, int users, String... rules) {
    Scenario scenario =
        user -> {
          double now = sim.elapsed().toMillis() / 1e3;
          boolean lost = user.id() < users && now >= from && now < until;
          user.within(
              ofSeconds(10), () -> user.step("get", () -> sim.sleep(ofMillis(lost ? 99_000 : 50))));
        };
    return sim.run(Plan.of(() -> scenario, load).require(rules));
  }

  @ParameterizedTest
  @CsvSource({"max < 100ms, INVALID", "p99 < 100ms, INVALID", "p50 < 4ms, FAIL"})
  void aCollectionThatAProbeForcedIsNotHeldAgainstTheTarget(String rule, Verdict verdict) {
    Probe collector =
        Probe.of(
            "jmx",
            into -> {
              if (into.isLast()) {
                ProbeReading.of(into).event(Event.fact(Map.of(Event.COLLECTED, "0.3")));
              }
            });
    Scenario scenario =
        user -> user.step("get", () -> sim.sleep(ofMillis(user.iteration() == 9 ? 305 : 5)));

    Result result =
        sim.run(
            Plan.of(() -> scenario, Load.rate(100, ofSeconds(5)).users(1))
                .probe(collector)
                .require(rule));

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.notes()).anyMatch(note -> note.contains("forced 1 collection"));
  }

  @Test
  void aMisspeltStepDoesNotPassAndTheStepsAreListed() {
    Result result = sim.run(plan(Load.iterations(1, 3), 1, "gte: p99 < 1s"));

    assertThat(result.passed()).isFalse();
    assertThat(result.reason()).contains("no step 'gte' ran", "the steps that ran: get");
  }

  @Test
  void aMisspeltStageIsRefusedBeforeAnyLoad() {
    Plan plan =
        plan(Load.rate(Stage.hold(1, ofSeconds(1)).named("hold")), 1, "p99 < 1s during hodl");

    assertThatThrownBy(() -> sim.run(plan))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("hold");
    assertThat(sim.history()).isEmpty();
  }

  @Test
  void goodRepliesThatTheScenarioCannotReadDoNotPass() {
    Scenario scenario =
        user -> Integer.parseInt(user.call("get", () -> "not a number" + user.iteration()));

    Result result = sim.run(Plan.of("shop", () -> scenario, Load.iterations(1, 10)));

    assertThat(result.total().failed()).isZero();
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.errors())
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.kind()).isEqualTo("NumberFormatException");
              assertThat(error.count()).isEqualTo(10);
              assertThat(error.sample()).contains("not a number0", "VerdictTest.java:");
            });
  }

  @Test
  void anErrorIsCountedOnceInTheInnermostStep() {
    Scenario scenario =
        user ->
            user.step(
                "page",
                () -> {
                  try {
                    user.step("get", () -> Integer.parseInt("x"));
                  } catch (NumberFormatException e) {
                    throw new IllegalStateException("wrapped", e);
                  }
                });

    Result result =
        sim.run(Plan.of(() -> scenario, Load.iterations(1, 2)).require("errors <= 100%"));

    assertThat(result.errors()).extracting(Result.ErrorCount::step).containsExactly("get");
    assertThat(result.step("page").failed()).isEqualTo(2);
    assertThat(result.passed()).isTrue();
  }

  @Test
  void rulesReadCountersAndTheirRatios() {
    Scenario scenario =
        user -> {
          user.count("calls");
          user.count("missed", user.iteration() % 10 == 0 ? 1 : 0);
        };

    Result result =
        sim.run(
            Plan.of(() -> scenario, Load.iterations(1, 100))
                .require("calls >= 100", "missed / calls < 3%", "typo < 1"));

    assertThat(result.rules())
        .extracting(Result.RuleResult::verdict)
        .containsExactly(Verdict.PASS, Verdict.FAIL, Verdict.INVALID, Verdict.PASS);
  }

  @Test
  void aBrokenAbortRuleStopsAndFailsTheRun() {
    Scenario scenario =
        user -> {
          if (sim.elapsed().toSeconds() >= 100) {
            throw new Failure("HTTP 503", "down");
          }
        };

    Result result =
        sim.run(
            Plan.of(() -> scenario, Load.rate(10, ofHours(1)))
                .abortUnless("errors < 20% over 1m")
                .using(PhaseDirector.repeat(3)));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isBetween(112.0, 119.0);
    assertThat(result.phases()).hasSize(1);
    assertThat(result.iterations().missed()).isZero();
  }

  @Test
  void endlessNamesAndKindsAreCappedWithTheTotalsRight() {
    Scenario scenario =
        user ->
            user.step(
                "/items/" + user.iteration(),
                () -> {
                  throw new Failure("order " + user.iteration(), "lost");
                });

    Result result = sim.run(Plan.of(() -> scenario, Load.iterations(1, 30_000)));

    assertThat(result.steps()).hasSize(2501);
    assertThat(result.total().failed()).isEqualTo(30_000);
    assertThat(result.errors()).hasSize(2521);
    assertThat(result.errors().stream().mapToLong(Result.ErrorCount::count).sum())
        .isEqualTo(30_000);
  }

  @Test
  void aDirectorsPhasesHaveFreshUsersAndTheWorstVerdict() {
    AtomicInteger made = new AtomicInteger();
    Supplier<Scenario> slowerEachTime =
        () -> {
          int millis = 10 * made.incrementAndGet();
          return user -> sim.sleep(ofMillis(millis));
        };

    Result result =
        sim.run(
            Plan.of(slowerEachTime, Load.iterations(1, 5))
                .require("max < 25ms")
                .using(PhaseDirector.repeat(3)));

    assertThat(result.phases()).extracting(Result::passed).containsExactly(true, true, false);
    assertThat(result.total().count()).isEqualTo(15);
    assertThat(result.reason()).startsWith("In phase 3 of 3");
  }
}
