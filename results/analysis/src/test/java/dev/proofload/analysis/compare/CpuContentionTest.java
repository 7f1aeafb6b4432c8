package dev.proofload.analysis.compare;

import static dev.proofload.analysis.compare.RunBuilder.compare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.Result.Latency;
import dev.proofload.Stage;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Window;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The figures are like those of real runs on a machine with more work than processors. */
class CpuContentionTest {
  private static RunBuilder pay(double p5, double p50, double paused, double variation) {
    return new RunBuilder(800).step("pay", p50).serviceTimes("pay", p5, variation).paused(paused);
  }

  private static RunBuilder quiet() {
    return pay(5.3, 5.7, 0, 0);
  }

  @Test
  void aMedianThatABusyMachineDoubledIsInconclusive() {
    Comparison found = compare(quiet(), pay(5.4, 11.1, 0.07, 0.02));

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
    assertThat(found.reason()).contains("p50 of pay", "machine was busy");
    assertThat(compare(quiet(), pay(5.4, 11.1, 0, 0.02)).verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(pay(5.4, 11.1, 0.07, 0.02), quiet()).verdict())
        .isNotEqualTo(ChangeVerdict.FASTER);
  }

  @Test
  void theFastestRequestsShowASlowdownOnEitherSidesBusyMachine() {
    assertThat(
            List.of(
                compare(quiet(), pay(10.5, 16.7, 0.04, 0.02)),
                compare(pay(5.9, 17.5, 0.17, 0.1), pay(10.4, 11.3, 0, 0))))
        .allSatisfy(
            found -> {
              assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
              assertThat(found.reason()).contains("p5 of pay");
            });
  }

  @Test
  void computationThatABusyMachineStretchedIsNotSlower() {
    assertThat(compare(quiet(), pay(12, 24, 0.02, 0.3)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aBacklogOnAnOverloadedMachineIsNotSlower() {
    assertThat(compare(quiet(), pay(50, 1400, 0.6, 0.3)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aReferenceFromABusyMachineCannotClearACandidate() {
    assertThat(compare(pay(10, 32, 0.18, 0.2), pay(11, 23, 0.05, 0.02)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void withTooFewSamplesForAP5TheMedianMustRuleASlowdownOut() {
    RunBuilder busy = new RunBuilder(90).step("pay", 50).paused(0.3);

    assertThat(compare(busy, busy).verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aSlowerTailIsNeverTheSame() {
    Latency tail = new Latency(5, 8, 5.7, 6.5, 7.4, 30, 32, 33, 33, 6);
    RunBuilder candidate = quiet().paused(0.02);
    RunBuilder slower = new RunBuilder(800).step("pay", 800, 0, tail).serviceTimes("pay", 5.3, 0);

    assertThat(compare(quiet(), candidate).verdict()).isEqualTo(ChangeVerdict.SAME);
    assertThat(compare(quiet(), slower).verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(quiet(), slower.paused(0.02)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void throughputAndMethodsAllowForABusyMachineToo() {
    RunBuilder before = quiet().users(4, 700).method("tax", 800, 5, 5);
    RunBuilder after = quiet().users(4, 400).method("tax", 800, 9, 9);

    assertThat(compare(before, after).verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(before, after.paused(0.05)).verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aTestAllowsOnlyForTheSideThatWasBusier() {
    assertThat(compare(3, i -> pay(6, 9, 0.05, 0.2), i -> pay(9, 13, 0.05, 0.2)).verdict())
        .isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(3, i -> quiet(), i -> pay(9, 13, 0.05, 0.2)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void variationIsWhatMovesBetweenSecondsAndNotTheSpreadWithinThem() {
    Random random = new Random(1);
    ServiceTimes wide = collect(second -> 10 * Math.exp(random.nextGaussian() / 2));
    ServiceTimes moving = collect(second -> second % 2 == 0 ? 10 : 20);

    assertThat(wide.variation()).isLessThan(0.05);
    assertThat(wide.p5().value()).isCloseTo(10 * Math.exp(-1.645 / 2), within(0.2));
    assertThat(moving.variation()).isCloseTo(Math.log(2) / 2, within(0.01));
  }

  /** Forty seconds, each with a warm-up's window that must not count. */
  private static ServiceTimes collect(IntToDoubleFunction millis) {
    var collector = new ServiceTimes.Collector();
    for (int second = 0; second < 40; second++) {
      Window measured = new Window();
      Window warmup = new Window();
      for (int i = 0; i < 200; i++) {
        long nanos = Math.round(millis.applyAsDouble(second) * 1e6);
        measured.step("pay", false).add(Outcomes.Status.OK, nanos, nanos, nanos);
        warmup.step("pay", false).add(Outcomes.Status.OK, 1, 1, 1);
      }
      Map<String, Window> windows = Map.of("", measured, Stage.WARMUP, warmup);
      collector.add(new Interval(second, 1, 1, 1, 0, windows, Map.of(), List.of()));
    }
    return collector.byStep().get("pay");
  }
}
