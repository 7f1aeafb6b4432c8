package dev.proofload.analysis.capacity;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Verdict;
import dev.proofload.analysis.SimulatedAnalysis;
import dev.proofload.engine.Simulation;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.PhaseOutline;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
  private static final Load.Arrivals TRIAL = Load.rate(1, ofSeconds(10)).warmup(ofSeconds(2));

  private final Simulation time = new Simulation();

  /** One queue, which goes on working for clients who have left. */
  private static Scenario queue(Simulation time, double capacity) {
    long[] free = {0};
    return user -> {
      free[0] = Math.max(free[0], time.now()) + Math.round(1e9 / capacity);
      time.sleep(ofNanos(free[0] - time.now()));
    };
  }

  private static Plan plan(Scenario server, Load load, String... rules) {
    return Plan.of("work", () -> server, load).require(rules).seed(1);
  }

  private CapacityAnswer search(double guess, Plan plan) {
    return (CapacityAnswer) SimulatedAnalysis.run(time, Capacity.from(guess).over(plan));
  }

  private static void assertFinds(CapacityAnswer answer, double capacity) {
    String trials =
        answer.trials().stream().map(t -> t.rate() + " " + t.reason()).toList().toString();
    assertThat(answer.result().verdict()).as(trials).isEqualTo(Verdict.PASS);
    assertThat(answer.result().complete()).isTrue();
    assertThat(answer.passedRate()).as(trials).isBetween(capacity * 0.9, capacity * 1.03);
    assertThat(answer.failedRate()).isBetween(answer.passedRate(), answer.passedRate() * 1.1);
    assertThat(answer.trials().size()).as(trials).isLessThanOrEqualTo(12);
    assertThat(answer.trials().stream().filter(t -> t.passed() && t.rate() == answer.passedRate()))
        .hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @CsvSource({"200, 1", "200, 50", "200, 199", "200, 210", "40, 1500", "13, 50"})
  void findsAQueuesCapacityFromAnyGuess(double capacity, double guess) {
    assertFinds(search(guess, plan(queue(time, capacity), TRIAL, "p99 < 200ms")), capacity);
  }

  @Property(tries = 12, seed = "5")
  void findsAnyPlantedCapacity(
      @ForAll @IntRange(min = 20, max = 150) int capacity,
      @ForAll @IntRange(min = -6, max = 3) int doublings) {
    Simulation own = new Simulation();
    Plan plan = plan(queue(own, capacity), TRIAL, "p95 < 300ms");
    Capacity search = Capacity.from(capacity * Math.pow(2.1, doublings));
    assertFinds((CapacityAnswer) SimulatedAnalysis.run(own, search.over(plan)), capacity);
  }

  @Test
  void aGrowingBacklogFailsATrialThatTheRulesWouldPass() {
    CapacityAnswer answer = search(110, plan(queue(time, 100), TRIAL, "p99 < 30s"));

    assertThat(answer.trials().getFirst().result().rules())
        .allMatch(r -> r.verdict() == Verdict.PASS);
    assertThat(answer.trials().getFirst().reason()).startsWith("A backlog was growing");
    assertFinds(answer, 100);
  }

  @Test
  void slowAndUnevenWorkIsNoBacklog() {
    Scenario slow = user -> time.sleep(ofMillis(user.random().nextInt(8000)));
    Plan plan = Capacity.from(50).upTo(200).over(plan(slow, TRIAL.warmup(Duration.ZERO)));

    var answer = (CapacityAnswer) SimulatedAnalysis.run(time, plan);

    assertThat(answer.trials()).extracting(Trial::rate).containsExactly(50.0, 100.0, 200.0, 200.0);
    assertThat(answer.result().reason()).contains("at least 200/s", "--max-rate");
    assertThat(answer.failedRate()).isNull();
  }

  @Test
  void findsTheLimitOfAServerThatShedsLoad() {
    long[] next = {0};
    Scenario limiter =
        user -> {
          long due = Math.max(next[0], time.now() - 100_000_000);
          if (due > time.now()) {
            throw new Failure("HTTP 429", "too many requests");
          }
          next[0] = due + 1_000_000_000 / 150;
        };
    assertFinds(search(3, plan(limiter, TRIAL)), 150);
  }

  @Test
  void findsALimitThatOnlyLatencySets() {
    long[] last = {0};
    // A reply takes 1 ms for each request per second.
    Scenario server =
        user -> {
          long gap = Math.max(1, time.now() - last[0]);
          last[0] = time.now();
          time.sleep(ofNanos((long) Math.min(1e9, 1e15 / gap)));
        };
    assertFinds(search(1, plan(server, TRIAL, "p95 < 90ms")), 90);
  }

  @Test
  void aHopelessTrialEndsEarly() {
    Scenario slow = user -> time.sleep(ofMillis(200));

    CapacityAnswer answer = search(20, plan(slow, Load.rate(1, ofSeconds(60)), "p99 < 100ms"));

    assertThat(answer.trials().getFirst().result().seconds()).isLessThan(3);
    assertThat(answer.trials().getFirst().reason()).contains("'p99 < 100ms' broke");
  }

  @Test
  void aBadMomentThatTheRuleAllowsDoesNotEndATrial() {
    Scenario hiccup = user -> time.sleep(ofMillis(time.elapsed().toSeconds() / 2 == 5 ? 150 : 1));
    Plan plan = plan(hiccup, Load.rate(1, ofSeconds(60)), "p95 < 100ms");

    var answer =
        (CapacityAnswer) SimulatedAnalysis.run(time, Capacity.from(20).upTo(20).over(plan));

    assertThat(answer.trials()).hasSize(2).allMatch(t -> t.passed() && t.result().seconds() == 60);
  }

  @Test
  void aColdFirstTrialIsNotTakenAsTheLimit() {
    Scenario queue = queue(time, 120);
    Scenario cold =
        user -> {
          time.sleep(ofMillis(time.elapsed().toSeconds() < 9 ? 400 : 0));
          queue.run(user);
        };

    CapacityAnswer answer = search(20, plan(cold, TRIAL, "p99 < 100ms"));

    assertThat(answer.trials().getFirst().verdict()).isEqualTo(Verdict.FAIL);
    assertFinds(answer, 120);
  }

  @Test
  void aRateThatFailedAndThenPassedIsNotQuadrupled() {
    Scenario queue = queue(time, 102);
    Scenario hiccup =
        user -> {
          time.sleep(ofMillis(time.elapsed().toSeconds() == 21 ? 400 : 0));
          queue.run(user);
        };

    CapacityAnswer answer = search(50, plan(hiccup, TRIAL, "p99 < 100ms"));

    assertThat(answer.trials().stream().filter(t -> t.rate() == 100).map(Trial::verdict))
        .startsWith(Verdict.FAIL, Verdict.PASS);
    assertThat(answer.trials()).extracting(Trial::rate).allMatch(rate -> rate < 110);
    assertFinds(answer, 102);
  }

  @Test
  void theServerWorksOffItsBacklogBeforeTheNextTrial() {
    CapacityAnswer answer = search(300, plan(queue(time, 50), TRIAL, "p99 < 100ms"));

    assertThat(answer.trials().getFirst().result().iterations().cut()).isPositive();
    assertThat(answer.trials().stream().filter(t -> t.rate() < 50)).allMatch(Trial::passed);
    assertFinds(answer, 50);
  }

  @ParameterizedTest
  @CsvSource({"timeout, true", "HTTP 503, false"})
  void onlyAbandonedWorkLengthensARest(String kind, boolean longer) {
    Scenario server =
        user -> {
          time.sleep(ofSeconds(1));
          throw new Failure(kind, "no reply");
        };

    Duration rest = search(10, plan(server, TRIAL)).trials().getFirst().recoveryTime();

    assertThat(rest.compareTo(ofSeconds(2)) > 0).isEqualTo(longer);
  }

  @Test
  void tooFewUsersAreNeverTheServersLimit() {
    Scenario roomy = user -> time.sleep(ofMillis(user.random().nextInt(10) == 0 ? 400 : 50));

    CapacityAnswer answer = search(20, plan(roomy, TRIAL.maxUsers(10), "p99 < 1s"));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).contains("at least", "--max-users");
    assertThat(answer.failedRate()).isNull();
    assertThat(answer.passedRate()).isBetween(90.0, 125.0);
  }

  @Test
  void aBusyGeneratorIsNeverTheServersLimit() {
    time.usingCpu(0.97);

    CapacityAnswer answer = search(20, plan(queue(time, 50), TRIAL, "p99 < 100ms"));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).contains("97% busy");
    assertThat(answer.failedRate()).isNull();
  }

  @Test
  void aConfirmingTrialHasRandomArrivalsOfItsOwn() {
    Plan plan =
        Capacity.from(50)
            .upTo(50)
            .over(plan(user -> {}, TRIAL.poisson(true).warmup(Duration.ZERO)));

    time.run(plan);

    List<Long> firstSeconds =
        time.intervals().stream()
            .filter(interval -> interval.start() < 5)
            .map(interval -> interval.all().iterations().count())
            .toList();
    assertThat(firstSeconds).hasSize(10);
    assertThat(firstSeconds.subList(0, 5)).isNotEqualTo(firstSeconds.subList(5, 10));
  }

  @Test
  void failsWhenNoRatePasses() {
    Scenario down =
        user -> {
          throw new Failure("HTTP 500", "broken");
        };

    CapacityAnswer answer = search(50, plan(down, TRIAL));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.FAIL);
    assertThat(answer.result().reason()).contains("No rate passed", "0.5/s", "HTTP 500");
    assertThat(answer.summary().get("passed_rate").isNull()).isTrue();
  }

  /** Once more than 100 requests come in a second, it serves only so many a second for good. */
  @ParameterizedTest
  @CsvSource({"0", "20"})
  void aServerThatNeverRecoversFailsWithTheRatesBeforeAndAtItsCollapse(int left) {
    Map<Long, Integer> perSecond = new HashMap<>();
    int[] limit = {100};
    Scenario fragile =
        user -> {
          if (perSecond.merge(time.elapsed().toSeconds(), 1, Integer::sum) > limit[0]) {
            limit[0] = left;
            throw new Failure("HTTP 503", "overloaded");
          }
        };

    CapacityAnswer answer = search(40, plan(fragile, TRIAL));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.FAIL);
    assertThat(answer.result().reason())
        .startsWith("The target did not recover from overload. It passed 80/s, broke at 320/s")
        .contains("HTTP 503");
    assertThat(answer.passedRate()).isEqualTo(80);
    assertThat(answer.failedRate()).isEqualTo(320);
    assertThat(answer.confirmed()).isFalse();
    assertThat(answer.result().rules()).anyMatch(rule -> rule.verdict() == Verdict.FAIL);
  }

  @Test
  void aKilledSearchGivesWhatItHadAndNoVerdict() {
    Plan plan = Capacity.from(10).over(plan(queue(time, 100), TRIAL, "p99 < 100ms"));
    time.run(plan);
    List<HistoryEntry> history = time.history();
    HistoryEntry third = history.stream().filter(PhaseOutline.class::isInstance).toList().get(2);

    var answer =
        (CapacityAnswer)
            SimulatedAnalysis.replay(plan, history.subList(0, history.indexOf(third) + 5));

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().complete()).isFalse();
    assertThat(answer.passedRate()).isEqualTo(20);
    assertThat(answer.confirmed()).isFalse();
  }

  @Test
  void anInterruptEndsARest() {
    time.after(
        ofSeconds(60), () -> time.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped.")));
    long began = time.now();

    CapacityAnswer answer = search(10, plan(queue(time, 100), TRIAL).rest(Duration.ofHours(1)));

    assertThat(time.now() - began).isBetween(60_000_000_000L, 61_000_000_000L);
    assertThat(answer.trials()).hasSize(1).allMatch(Trial::passed);
    assertThat(answer.result().reason()).startsWith("Stopped. The search did not finish.");
  }
}
