package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.distributed.LoadShare;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.UserStatus;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The two loops give the load that was asked for. */
class LoadShapeTest {
  private final Simulation sim = new Simulation();
  private final List<Long> starts = new ArrayList<>();

  private Result run(Load load, long serviceMillis) {
    Scenario scenario =
        user -> {
          starts.add(sim.elapsed().toMillis());
          sim.sleep(ofMillis(serviceMillis));
        };
    return sim.run(Plan.of(() -> scenario, load).seed(1));
  }

  @Test
  void oneArrivalAMinuteIsNotZero() {
    Result result = run(Load.rate(1 / 60.0, ofMinutes(5)), 10);

    assertThat(starts).containsExactly(0L, 60_000L, 120_000L, 180_000L, 240_000L);
    assertThat(Numbers.rate(result.total().rate())).isEqualTo("0.017/s");
  }

  @Test
  void aSlowRampAndALongHoldGiveExactlyTheirArrivals() {
    Result result =
        run(Load.rate(Stage.ramp(0, 0.4, ofMinutes(5)), Stage.hold(0.4, ofMinutes(30))), 10);

    assertThat(result.iterations().ok()).isEqualTo(780);
    assertThat(sim.intervals().stream().mapToDouble(Interval::asked).sum())
        .isCloseTo(780, withinPercentage(0.01));
  }

  @Test
  void thePoolGrowsOnlyAsFarAsItMust() {
    Result result = run(Load.rate(100, ofSeconds(10)), 495);

    assertThat(result.iterations().ok()).isEqualTo(1000);
    assertThat(result.total().latencyMs().max()).isEqualTo(495);
    assertThat(sim.current().users())
        .extracting(UserStatus::id)
        .isEqualTo(IntStream.range(0, 50).boxed().toList());
  }

  @Test
  void randomArrivalsKeepTheirMeanRateAndBunchUp() {
    Result result = run(Load.rate(100, ofSeconds(100)).poisson(true), 1);

    long shortGaps =
        IntStream.range(1, starts.size())
            .filter(i -> starts.get(i) - starts.get(i - 1) < 7)
            .count();
    assertThat(result.iterations().ok()).isBetween(9_600L, 10_400L);
    assertThat((double) shortGaps / starts.size()).isBetween(0.45, 0.51);
  }

  @Test
  void usersBeginEvenlyAcrossTheWarmUp() {
    run(Load.users(4, ofSeconds(1)).warmup(ofSeconds(8)), 20_000);

    assertThat(starts).containsExactly(0L, 2000L, 4000L, 6000L);
  }

  @Test
  void usersFollowARampUpAndDown() {
    run(Load.users(Stage.ramp(0, 3, ofSeconds(3)), Stage.ramp(3, 0, ofSeconds(3))), 100);

    assertThat(sim.intervals()).extracting(Interval::users).containsExactly(1, 2, 3, 3, 2, 1);
  }

  @Test
  void iterationsAreMeasuredOnesPerUser() {
    Result result =
        run(Load.iterations(4, 25).warmup(ofSeconds(1)).think(Think.of(ofMillis(90))), 10);

    assertThat(result.total().count()).isEqualTo(100);
    assertThat(starts).hasSizeGreaterThan(120);
    assertThat(result.seconds()).isBetween(2.41, 2.5);
    assertThat(result.complete()).isTrue();
  }

  @Test
  void pacedUsersAreSpreadAcrossThePace() {
    Result result = run(Load.iterations(4, 2).pace(ofSeconds(1)), 10);

    assertThat(starts).containsExactly(0L, 250L, 500L, 750L, 1000L, 1250L, 1500L, 1750L);
    assertThat(result.iterations().scheduled()).isEqualTo(8);
  }

  @Test
  void aStepsRateIsTakenOverTheTimeOfItsOwnScenarios() {
    Function<String, Supplier<Scenario>> doing =
        step -> () -> user -> user.step(step, () -> sim.sleep(ofMillis(100)));

    Result result =
        sim.run(
            Plan.of("a", doing.apply("brief"), Load.rate(20, ofSeconds(2)))
                .and("b", doing.apply("late"), Load.rate(5, ofSeconds(4)).warmup(ofSeconds(6)))
                .and("c", doing.apply("counted"), Load.iterations(3, 15))
                .and("d", doing.apply("shared"), Load.rate(10, ofSeconds(1)))
                .and("e", doing.apply("shared"), Load.rate(10, ofSeconds(5)))
                .and("bare", () -> user -> {}, Load.rate(7, ofSeconds(3)))
                .require("brief: rate > 19")
                .using(PhaseDirector.repeat(2)));

    result.assertPassed();
    assertThat(result.seconds()).isEqualTo(20);
    Map.of("brief", 20.0, "late", 5.0, "counted", 30.0, "shared", 12.0, "bare", 7.0)
        .forEach(
            (step, rate) ->
                assertThat(result.step(step).rate()).as(step).isCloseTo(rate, withinPercentage(1)));
  }

  @Test
  void scenariosSideBySideKeepTheirOwnLoadsAndIds() {
    Set<Integer> ids = new HashSet<>();
    Scenario scenario =
        user -> {
          ids.add(user.id());
          sim.sleep(ofMillis(100));
        };

    Result result =
        sim.run(
            Plan.of("closed", () -> scenario, Load.users(2, ofSeconds(1)))
                .and("open", () -> scenario, Load.rate(30, ofSeconds(3)).users(1).maxUsers(9)));

    assertThat(result.step("closed").count()).isEqualTo(20);
    assertThat(result.step("open").count()).isEqualTo(90);
    assertThat(result.seconds()).isEqualTo(3);
    assertThat(ids).contains(0, 1, 2, 3, 4);
  }

  @Test
  void sharesAddUpToTheWhole() {
    List<Integer> ids = new ArrayList<>();
    List<Long> arrivals = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      LoadShare share = new LoadShare(i, 3);
      new Simulation().run(Plan.of(() -> user -> ids.add(user.id()), Load.iterations(2, 1)), share);
      Plan open = Plan.of(() -> user -> {}, Load.rate(1, ofSeconds(10)));
      arrivals.add(new Simulation().run(open, share).iterations().ok());
    }

    assertThat(ids).containsExactly(0, 1);
    assertThat(arrivals).containsExactly(4L, 3L, 3L);
  }

  @Property(seed = "1", tries = 60)
  void nothingVanishes(
      @ForAll @IntRange(min = 1, max = 5000) int rate,
      @ForAll @IntRange(min = 1, max = 20) int users,
      @ForAll @IntRange(min = 1, max = 4000) int millis,
      @ForAll @IntRange(max = 2) int graceSeconds,
      @ForAll boolean paced) {
    Simulation sim = new Simulation();
    Scenario scenario =
        user -> {
          user.step("get", () -> sim.sleep(ofMillis(user.random().nextInt(millis))));
          user.think(ofMillis(user.random().nextInt(millis)));
          if (user.random().nextInt(5) == 0) {
            throw new IllegalStateException();
          }
        };
    Load load =
        paced
            ? Load.users(users, ofSeconds(2)).pace(ofMillis(4))
            : Load.rate(rate, ofSeconds(2)).maxUsers(users);

    Result.Iterations all =
        sim.run(Plan.of(() -> scenario, load.warmup(ofMillis(300))).grace(ofSeconds(graceSeconds)))
            .iterations();

    assertThat(all.scheduled())
        .isEqualTo(paced ? 500L * users : 2L * rate)
        .isEqualTo(all.ok() + all.failed() + all.cut() + all.missed());
  }

  @Test
  void aBacklogOfBillionsIsArithmetic() {
    Result result = run(Load.rate(10_000_000, ofMinutes(5)).users(1), 1000);

    assertThat(result.iterations().scheduled()).isEqualTo(3_000_000_000L);
    assertThat(result.total().latencyMs().p50()).isCloseTo(180_000, withinPercentage(0.5));
  }
}
