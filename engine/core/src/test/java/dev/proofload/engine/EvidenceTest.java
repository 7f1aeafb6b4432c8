package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Mix;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.MethodName;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.spi.KnownSteps;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProbeReading;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.RunKind;
import dev.proofload.spi.StepSpan;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was not run, seen or judged is never a pass, and never the target's fail. */
class EvidenceTest {
  private final Simulation sim = new Simulation();

  private Scenario replyIn(long millis) {
    return user -> user.step("get", () -> sim.sleep(ofMillis(millis)));
  }

  private Plan plan(Load load, Scenario scenario) {
    return Plan.of("main", () -> scenario, load);
  }

  private Plan besideHealthy(Scenario rare) {
    return plan(Load.rate(150, ofSeconds(5)), replyIn(5))
        .and("rare", () -> rare, Load.rate(1, ofSeconds(5)));
  }

  private void pay(User user, boolean timeOut) throws InterruptedException {
    user.within(
        ofSeconds(1),
        () ->
            user.step(
                "pay",
                () -> {
                  sim.sleep(ofMillis(timeOut ? 5000 : 1));
                  throw new Failure("HTTP 500", "down");
                }));
  }

  @ParameterizedTest
  @CsvSource({
    "false, p50 < 1s, FAIL",
    "true, p50 < 1s, FAIL",
    "false, errors < 5%, FAIL",
    "false, pay: errors <= 100%, PASS"
  })
  void aStepThatAlwaysFailsFailsTheRunUnlessItsOwnRuleAllowsIt(
      boolean timeOut, String rule, Verdict verdict) {
    Result result = sim.run(besideHealthy(user -> pay(user, timeOut)).require(rule));

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.reason().contains("'pay' failed 5 of 5 times"))
        .isEqualTo(verdict == Verdict.FAIL);
  }

  @Test
  void timeoutsThatTheGeneratorsPausesCouldExplainAreInvalidAndNoPass() {
    for (int second = 0; second < 6; second++) {
      sim.after(ofMillis(1000L * second + 500), () -> sim.freeze(ofMillis(300)));
    }

    Result result = sim.run(besideHealthy(user -> pay(user, true)));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("'pay' failed 5 of 5", "stood still");
  }

  @Test
  void soDoesAScenarioThatAlwaysFailsBetweenItsSteps() {
    Result result = sim.run(besideHealthy(user -> Integer.parseInt(user.call("read", () -> "x"))));

    assertThat(result.reason()).contains("'rare' failed 5 of 5 times", "NumberFormatException");
  }

  @Test
  void aStepThatFailedOnceIsChance() {
    AtomicInteger calls = new AtomicInteger();

    sim.run(
            besideHealthy(
                user -> {
                  if (calls.incrementAndGet() == 3) {
                    pay(user, false);
                  }
                }))
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBranchAndARequestOfOneNameAreKeptApart(boolean inside) {
    Scenario request =
        user -> {
          StepSpan span = ProtocolContext.of(user).begin("search");
          sim.sleep(ofMillis(10));
          span.end(sim.now());
        };
    Scenario branch =
        user -> {
          (inside ? request : replyIn(10)).run(user);
          replyIn(90).run(user);
        };
    Supplier<Mix> mix = () -> Mix.of("search", 1, branch).and("browse", inside ? 0 : 1, request);

    Result result =
        sim.run(Plan.of(mix, Load.iterations(1, 40)).seed(1).require("search: p50 < 50ms"));

    assertThat(result.step("search").latencyMs().max()).isEqualTo(10);
    assertThat(result.step("search (group)").latencyMs().min()).isEqualTo(100);
    assertThat(result.step("search").group()).isFalse();
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @ParameterizedTest
  @CsvSource({
    "p99 < 100ms, FAIL",
    "p99 < 100ms over 1m, FAIL",
    "gte: p99 < 1s, INVALID",
    "p99 < 1s, PASS"
  })
  void anAbortRuleIsJudgedHoweverShortTheRun(String rule, Verdict verdict) {
    Result result = sim.run(plan(Load.rate(10, ofSeconds(10)), replyIn(300)).abortUnless(rule));

    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.rules().getLast())
        .extracting(Result.RuleResult::rule, Result.RuleResult::verdict)
        .containsExactly(rule, verdict);
  }

  @Test
  void anAbortRuleIsJudgedOnTheLastStretch() {
    Scenario slowAtTheEnd = user -> replyIn(sim.elapsed().toMillis() < 99_500 ? 5 : 2000).run(user);

    Result result =
        sim.run(plan(Load.rate(10, ofSeconds(100)), slowAtTheEnd).abortUnless("p99 < 100ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aStopBeforeTheLastStretchDoesNotJudgeItByOneLateReply() {
    AtomicInteger calls = new AtomicInteger();
    Scenario slowOnce = user -> replyIn(calls.incrementAndGet() == 4400 ? 9000 : 5).run(user);
    sim.after(
        ofSeconds(45), () -> sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped.")));

    Result result =
        sim.run(plan(Load.rate(100, ofSeconds(60)), slowOnce).abortUnless("p95 < 100ms"));

    assertThat(result.verdict()).as(result.reason()).isNotEqualTo(Verdict.FAIL);
  }

  private Plan withRows(int rows, Load load) {
    Feed feed =
        Feed.of(
            IntStream.range(0, rows).mapToObj(i -> Map.of("id", "" + i)).toList(), Feed.Order.ONCE);
    return plan(
            load,
            user -> {
              user.feed("ids");
              replyIn(5).run(user);
            })
        .feed("ids", feed);
  }

  @Test
  void aFeedThatRunsOutBeforeALaterStageMakesTheRunInvalid() {
    Result result =
        sim.run(
            withRows(
                15,
                Load.rate(
                    Stage.hold(10, ofSeconds(5)), Stage.hold(99, ofSeconds(5)).named("peak"))));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.complete()).isFalse();
    assertThat(result.reason()).contains("ran out", "the stage 'peak' never ran");
  }

  @Test
  void soDoesOneThatRunsOutBeforeAnotherPhase() {
    Result result =
        sim.run(withRows(15, Load.rate(10, ofSeconds(5))).using(PhaseDirector.repeat(2)));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("the next phase never ran");
  }

  @Test
  void orEarlyInASoak() {
    Result result =
        sim.run(
            withRows(40, Load.rate(10, ofHours(8)))
                .using(RunKind.of("soak", Stage.hold(1, ofHours(8)))));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.complete()).isFalse();
  }

  @Test
  void aFlatRunSaysHowEarlyItsFeedEndedIt() {
    Result result = sim.run(withRows(40, Load.rate(10, ofMinutes(1))));

    result.assertPassed();
    assertThat(result.reason()).contains("ran out", "It ran for 4 s of the planned");
  }

  @Test
  void theSentenceNamesTheStepsThatNeverRan() {
    class Journey implements Scenario, DeclaredSteps {
      @Override
      public void run(User user) throws Exception {
        replyIn(5).run(user);
        user.think(ofMinutes(1));
        user.step("post", () -> {});
      }

      @Override
      public List<String> stepNames() {
        return List.of("get", "post");
      }
    }

    assertThat(sim.run(Plan.of(Journey::new, Load.users(2, ofSeconds(2)))).reason())
        .endsWith("No iteration finished. This step never ran: post.");
  }

  @Test
  void eachRuleShowsItsWorstPhase() {
    AtomicInteger phases = new AtomicInteger();
    Supplier<Scenario> fasterEachTime = () -> replyIn(90 / phases.incrementAndGet());

    Result result =
        sim.run(
            Plan.of(fasterEachTime, Load.iterations(1, 5))
                .require("max < 60ms", "min > 40ms", "p50 < 1s")
                .using(PhaseDirector.repeat(3)));

    assertThat(result.rules())
        .extracting(Result.RuleResult::reason)
        .startsWith(
            "max was 90 ms in phase 1", "min was 30 ms in phase 3", "p50 was 90 ms in phase 1");
    assertThat(result.rules())
        .extracting(Result.RuleResult::verdict)
        .startsWith(Verdict.FAIL, Verdict.FAIL, Verdict.PASS);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 5, p99 < 1s, INVALID",
    "5, 5, later: p99 < 1s, INVALID",
    "5, 9000, p99 < 10s, PASS",
    "5, 9000, rate > 9, INVALID",
    "5, 900, p99 < 100ms, FAIL"
  })
  void stoppingNeverMakesAFail(long stopAt, long millis, String rule, Verdict verdict) {
    sim.after(
        ofSeconds(stopAt), () -> sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped.")));

    Result result =
        sim.run(
            plan(Load.rate(10, ofHours(1)).warmup(ofSeconds(2)), replyIn(millis)).require(rule));

    assertThat(result.verdict()).as(result.reason()).isEqualTo(verdict);
    assertThat(result.complete()).isFalse();
    assertThat(result.iterations().cut()).isZero();
  }

  private Probe probe(long diesAt) {
    return Probe.of(
        "jmx:7",
        into -> {
          long seconds = sim.elapsed().toSeconds();
          if (seconds < diesAt) {
            into.gauge("heap_mb", 100 + 10.0 * seconds);
            into.gauge("cpu_percent", 50);
            ProbeReading.of(into)
                .window()
                .methods()
                .of(new MethodName("shop.Till", "charge"))
                .add(30_000_000, 1);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "heap_mb < 300, 99, PASS", "heap_mb < 150MB, 99, FAIL", "jmx:7: heap_mb > 150, 99, FAIL",
        "heap_mb < 165 during first, 99, PASS",
    "cpu_percent < 80%, 99, PASS", "heap_mb < 300, 5, INVALID", "heap_mb < 120, 5, FAIL",
        "threads < 5, 99, INVALID",
    "Till.charge: p95 < 50ms, 99, PASS", "shop.Till.charge: p95 < 20ms, 99, FAIL",
        "Till.chrage: p95 < 50ms, 99, INVALID"
  })
  void aRuleReadsAGaugeOrAMethod(String rule, long diesAt, Verdict verdict) {
    Load load =
        Load.rate(Stage.hold(10, ofSeconds(5)).named("first"), Stage.hold(10, ofSeconds(5)));

    Result result = sim.run(plan(load, replyIn(5)).probe(probe(diesAt)).require(rule));

    assertThat(result.verdict()).as(result.reason()).isEqualTo(verdict);
  }

  @Test
  void aProbeThatIsSilentUntilTheEndOfAStageProvesNothingOfIt() {
    Probe silent =
        Probe.of(
            "jmx:7",
            into -> {
              long seconds = sim.elapsed().toSeconds();
              if (seconds < 4 || seconds > 22) {
                into.gauge("heap_mb", 100);
              }
            });
    Load load =
        Load.rate(Stage.hold(10, ofSeconds(5)), Stage.hold(10, ofSeconds(20)).named("peak"));

    Result result =
        sim.run(plan(load, replyIn(5)).probe(silent).require("heap_mb < 300 during peak"));

    assertThat(result.verdict()).as(result.reason()).isEqualTo(Verdict.INVALID);
  }

  @ParameterizedTest
  @CsvSource({"connect: p95 < 5ms, PASS", "connect: p95 < 1ms, FAIL"})
  void aRuleReadsATimer(String rule, Verdict verdict) {
    Scenario scenario =
        user -> {
          StepSpan span = ProtocolContext.of(user).begin("get");
          span.time("connect", 2_000_000);
          span.end(sim.now());
        };

    assertThat(sim.run(plan(Load.rate(10, ofSeconds(1)), scenario).require(rule)).verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "heap_mb < 5, Add a --probe",
    "pid:1: threads < 5, no probe 'pid:1'",
    "gte: p99 < 1s, no step 'gte'",
    "Till.charge: p99 < 1s, agent://",
    "typo / more < 1, no step counts 'typo'"
  })
  void aNameThatCannotExistIsRefusedBeforeTheLoad(String rule, String advice) {
    Plan plan =
        plan(Load.rate(10, ofSeconds(1)), replyIn(5))
            .using(new KnownSteps("get"::equals))
            .require(rule);

    assertThatThrownBy(() -> sim.run(plan))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(advice);
    assertThat(sim.history()).isEmpty();
  }
}
