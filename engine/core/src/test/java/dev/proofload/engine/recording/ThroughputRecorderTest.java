package dev.proofload.engine.recording;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Verdict;
import dev.proofload.engine.Simulation;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rate is what the target completed. */
class ThroughputRecorderTest {
  private final Simulation sim = new Simulation();
  private final long[] freeAt = new long[100];

  /** A server with so many workers, each of which takes so long for a request. */
  private Scenario server(int workers, long millis) {
    return user ->
        user.step(
            "get",
            () -> {
              int worker =
                  IntStream.range(0, workers)
                      .reduce((a, b) -> freeAt[b] < freeAt[a] ? b : a)
                      .orElseThrow();
              freeAt[worker] = Math.max(freeAt[worker], sim.elapsed().toMillis()) + millis;
              sim.sleep(ofMillis(freeAt[worker]).minus(sim.elapsed()));
            });
  }

  private Result run(Load load, Scenario scenario, String... rules) {
    return sim.run(Plan.of(() -> scenario, load).require(rules));
  }

  @ParameterizedTest
  @CsvSource({"1, 30, 0", "1, 30, 3", "33, 1000, 0", "33, 1000, 3"})
  void anOverloadedServersRateIsWhatItServed(int workers, long millis, long warmup) {
    Result result =
        run(
            Load.rate(60, ofSeconds(5)).warmup(ofSeconds(warmup)),
            server(workers, millis),
            "rate > 55");

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(
            List.of(result.iterations().okRate(), result.total().rate(), result.step("get").rate()))
        .allSatisfy(rate -> assertThat(rate).isCloseTo(33, withinPercentage(3)));
    assertThat(result.total().count()).isEqualTo(300);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 2})
  void soItIsUnderAGrossOverload(long warmup) {
    Result result = run(Load.rate(500, ofSeconds(5)).warmup(ofSeconds(warmup)), server(1, 25));

    assertThat(result.iterations().okRate()).isCloseTo(40, withinPercentage(5));
  }

  @Test
  void anOverloadedServerFailsWithNoRule() {
    Result result = run(Load.rate(60, ofSeconds(5)), server(1, 30));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).contains("fell behind", "of the 60/s", "backlog was still growing");
  }

  @Test
  void aSmallScenarioThatFallsBehindIsNotHiddenByALargeOne() {
    Scenario fast = user -> user.step("ping", () -> sim.sleep(ofMillis(1)));
    Scenario slow = server(1, 1000);

    Result result =
        sim.run(
            Plan.of("many", () -> fast, Load.rate(150, ofSeconds(10)))
                .and("few", () -> slow, Load.rate(2, ofSeconds(10))));

    assertThat(result.reason()).contains("fell behind", "'few'");
  }

  @Test
  void entitiesThatStillThinkCanFallBehind() {
    Scenario get = server(1, 30);
    Result result =
        run(
            Load.rate(60, ofSeconds(5)),
            user -> {
              get.run(user);
              user.think(ofMinutes(2));
            });

    assertThat(result.reason()).contains("fell behind");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 500, 3000})
  void aHealthyServerWithSlowRepliesHasTheRateThatWasAsked(long warmup) {
    Result result =
        run(Load.rate(60, ofSeconds(5)).warmup(ofMillis(warmup)), server(100, 1000), "rate > 57");

    result.assertPassed();
    assertThat(result.iterations().okRate()).isEqualTo(60);
  }

  @Test
  void soHasOneWhoseRepliesVary() {
    Scenario varied =
        user -> user.step("get", () -> sim.sleep(ofMillis(500 + user.random().nextInt(1000))));

    sim.run(Plan.of(() -> varied, Load.rate(60, ofSeconds(5))).seed(1).require("rate > 57"))
        .assertPassed();
  }

  @Test
  void aServerThatIsFrozenThroughoutHasNoRate() {
    Result result =
        run(
            Load.rate(10, ofSeconds(10)),
            user -> sim.sleep(ofSeconds(12).minus(sim.elapsed())),
            "rate > 1");

    assertThat(result.iterations().okRate()).isZero();
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void repliesThatOutlastAShortRunAreNoBacklog() {
    run(Load.rate(5, ofSeconds(2)), server(100, 9000)).assertPassed();
  }

  @Test
  void aClosedLoadsLastRepliesCountForTheirShareOfTheTime() {
    Result result = run(Load.users(10, ofSeconds(10)), server(100, 3000));

    assertThat(result.iterations().okRate()).isCloseTo(10 / 3.0, withinPercentage(0.1));
    assertThat(result.total().count()).isEqualTo(40);
  }

  @Test
  void errorsAreNoThroughputAndNoBacklog() {
    AtomicInteger calls = new AtomicInteger();
    Scenario shedding =
        user ->
            user.step("get", () -> Integer.parseInt(calls.incrementAndGet() % 4 == 0 ? "x" : "1"));

    Result result = run(Load.rate(100, ofSeconds(5)), shedding, "errors < 30%");

    result.assertPassed();
    assertThat(result.step("get").rate()).isEqualTo(75);
  }

  @Test
  void aScenarioThatEndsBeforeTheOthersCanFallBehind() {
    Scenario fast = user -> user.step("ping", () -> sim.sleep(ofMillis(1)));
    Scenario slow = server(1, 30);

    Result result =
        sim.run(
            Plan.of("long", () -> fast, Load.rate(10, ofSeconds(20)))
                .and("short", () -> slow, Load.rate(60, ofSeconds(5))));

    assertThat(result.reason()).contains("fell behind", "of the 60/s asked for in 'short'");
  }

  @ParameterizedTest
  @CsvSource({"2, 3000", "500, 10"})
  void repliesThatAreSlowNowAndThenAreNoBacklog(int kinds, long millisApart) {
    Scenario varied =
        user ->
            user.step(
                "get", () -> sim.sleep(ofMillis(10 + millisApart * user.random().nextInt(kinds))));

    sim.run(Plan.of(() -> varied, Load.rate(60, ofSeconds(10))).seed(1)).assertPassed();
  }
}
