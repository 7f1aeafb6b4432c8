package dev.proofload.analysis.compare;

import static dev.proofload.analysis.compare.RunBuilder.compare;
import static dev.proofload.analysis.compare.RunBuilder.times;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.Load;
import dev.proofload.Result.Latency;
import dev.proofload.Verdict;
import dev.proofload.analysis.compare.Comparison.StepChange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static RunBuilder pay(double medianMs) {
    return new RunBuilder(1000).step("pay", medianMs);
  }

  @Test
  void oneRunASideIsAThresholdAndSaysSo() {
    Comparison found =
        compare(
            pay(20).step("look", 40).step("log in", 9), pay(30).step("look", 46).step("log in", 5));

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(found.reason()).isEqualTo("The p50 of pay went from 20 ms to 30 ms (+50%).");
    assertThat(found.steps()).extracting(StepChange::name).containsExactly("pay", "look", "log in");
    assertThat(found.steps().getFirst().telling().low()).isNull();
    assertThat(found.notes().getFirst()).contains("a threshold, not a test");
    assertThat(compare(pay(20), pay(21.9)).verdict()).isEqualTo(ChangeVerdict.SAME);
    assertThat(compare(pay(20), pay(23)).verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
    assertThat(compare(pay(20), pay(24.5)).verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(pay(20), pay(17)).verdict()).isEqualTo(ChangeVerdict.SAME);
    assertThat(compare(pay(20), pay(15)).verdict()).isEqualTo(ChangeVerdict.FASTER);
  }

  @Test
  void theIntervalIsStudentsCorrectedForTheFigures() {
    double[] before = {100, 110, 90};
    double[] after = {200, 230, 190};
    Comparison found = compare(3, i -> pay(before[i]), i -> pay(after[i]));

    // Of the logarithms: a difference of 0.72598, an error of 0.08135, and t(4, 0.05 / 6) = 3.9608.
    MetricChange median = found.steps().getFirst().figures().getFirst();
    assertThat(found.compared()).isEqualTo(3);
    assertThat(median.low()).isCloseTo(Math.expm1(0.72598 - 3.9608 * 0.08135), within(0.002));
    assertThat(median.high()).isCloseTo(Math.expm1(0.72598 + 3.9608 * 0.08135), within(0.002));
  }

  @Test
  void oneRunCanBeTestedAgainstAReferenceOfSeveral() {
    Release reference = RunBuilder.release(5, i -> pay(100 + i));
    Comparison found =
        Comparison.of(reference, RunBuilder.release(1, i -> pay(125)), ComparisonCriteria.DEFAULT);

    assertThat(found.tested()).isTrue();
    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
  }

  @Test
  void noisyRunsThatHappenToAgreeAreNotTheSame() {
    assertThat(compare(3, i -> pay(60 + 40 * i), i -> pay(140 - 40 * i)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aHandfulOfSamplesProvesNothing() {
    Comparison rare =
        compare(pay(20).step("refund", 4, 0, times(5)), pay(20).step("refund", 3, 1, times(9)));

    assertThat(rare.verdict()).isEqualTo(ChangeVerdict.SAME);
    assertThat(rare.notes())
        .anyMatch(note -> note.contains("too few samples") && note.contains("refund"));
    assertThat(
            compare(new RunBuilder(3).step("pay", 20), new RunBuilder(3).step("pay", 30)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
  }

  @Test
  void aSeveralfoldChangeCountsEvenWhenEverythingHasOnlyAHandful() {
    assertThat(
            compare(new RunBuilder(3).step("pay", 20), new RunBuilder(3).step("pay", 700))
                .verdict())
        .isEqualTo(ChangeVerdict.SLOWER);
  }

  @Test
  void microsecondsAreNoiseUnlessTheFloorIsLowered() {
    Release before = RunBuilder.release(1, i -> pay(0.2).method("tax", 1000, 0.002, 0.002));
    Release after = RunBuilder.release(1, i -> pay(0.35).method("tax", 1000, 0.005, 0.005));

    assertThat(Comparison.of(before, after, ComparisonCriteria.DEFAULT).verdict())
        .isEqualTo(ChangeVerdict.SAME);
    assertThat(
            Comparison.of(before, after, new ComparisonCriteria(0.1, Duration.ZERO, List.of()))
                .verdict())
        .isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(pay(0.05), pay(0.6)).verdict()).isEqualTo(ChangeVerdict.SLOWER);
  }

  @Test
  void aSlowerTailIsSlower() {
    Latency tail = new Latency(10, 29, 20, 23, 26, 110, 125, 130, 131, 25);
    Comparison found = compare(pay(20), new RunBuilder(1000).step("pay", 1000, 0, tail));

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(found.steps().getFirst().figures().getFirst().verdict())
        .isEqualTo(ChangeVerdict.SAME);
  }

  @Test
  void failingFastIsNotFaster() {
    Comparison some = compare(pay(20), new RunBuilder(1000).step("pay", 1000, 50, times(10)));

    assertThat(some.verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(some.reason()).contains("errors of pay went from 0% to 5%");
    assertThat(compare(pay(20), new RunBuilder(1000).step("pay", 1000, 1000, times(0))).verdict())
        .isEqualTo(ChangeVerdict.SLOWER);
    assertThat(compare(pay(20), new RunBuilder(1000).step("pay", 1000, 2, times(20))).verdict())
        .isEqualTo(ChangeVerdict.SAME);
  }

  @Test
  void throughputCountsUnderAClosedLoad() {
    assertThat(compare(pay(20).users(10, 100), pay(20).users(10, 70)).reason())
        .contains("throughput", "-30%");
    assertThat(compare(pay(20), pay(20)).iterations()).isEmpty();
    assertThat(compare(pay(0.2).users(10, 50_000), pay(0.25).users(10, 40_000)).verdict())
        .isEqualTo(ChangeVerdict.INCONCLUSIVE);
    assertThat(compare(pay(0.2).users(10, 50_000), pay(0.5).users(10, 20_000)).verdict())
        .isEqualTo(ChangeVerdict.SLOWER);
  }

  @Test
  void aRuleSaysWhichWayARatioIsWorse() {
    for (String sign : List.of("<", ">")) {
      String rule = "missed / calls " + sign + " 3%";
      Comparison found =
          compare(
              pay(20).require(rule).with("counters", Map.of("missed", 10L, "calls", 1000L)),
              pay(20).require(rule).with("counters", Map.of("missed", 80L, "calls", 1000L)));

      assertThat(found.verdict())
          .isEqualTo(sign.equals("<") ? ChangeVerdict.SLOWER : ChangeVerdict.FASTER);
      assertThat(found.reason()).contains("missed / calls went from 1% to 8%");
    }
  }

  @Test
  void aNewStepIsListedAndCountsInTheIteration() {
    Comparison found = compare(pay(20).step("look", 1), pay(20).step("audit", 15));

    assertThat(found.newSteps()).containsExactly("audit");
    assertThat(found.vanishedSteps()).containsExactly("look");
    assertThat(found.reason()).contains("mean of iterations");
    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
  }

  @Test
  void unlikeOrUnsoundRunsAreInconclusiveWithTheReason() {
    Map.of(
            "The loads differ: run had 100/s for 10s, and run had 200/s",
                pay(90).load(Load.rate(200, ofSeconds(10))),
            "is invalid. Ports ran out.",
                pay(90).with("verdict", Verdict.INVALID).with("reason", "Ports ran out."),
            "is incomplete", pay(90).with("complete", false),
            "no step in common", new RunBuilder(1000).step("a", 1).step("b", 1))
        .forEach(
            (reason, candidate) -> {
              Comparison found = compare(pay(20), candidate);
              assertThat(found.verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
              assertThat(found.reason()).contains(reason);
            });
    assertThat(compare(pay(20), pay(20).load(Load.rate(100, ofSeconds(60)))).verdict())
        .isEqualTo(ChangeVerdict.SAME);
  }

  @Test
  void aSideWithSeveralLoadsIsToldWhatItNeeds() {
    Release sweep =
        RunBuilder.release(2, i -> pay(20).load(Load.rate(100 + 100 * i, ofSeconds(10))));

    Comparison found = Comparison.of(sweep, sweep, ComparisonCriteria.DEFAULT);

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.INCONCLUSIVE);
    assertThat(found.reason()).contains("The loads differ", "Each side must have one load");
  }

  @Property(tries = 60, seed = "7")
  void whatIsSlowerOneWayIsNeverSlowerTheOtherWay(
      @ForAll @DoubleRange(min = 0.01, max = 1e6) double one,
      @ForAll @DoubleRange(min = 0.01, max = 1e6) double other,
      @ForAll @IntRange(min = 1, max = 4) int runs) {
    double low = Math.min(one, other);
    double high = Math.max(one, other);

    assertThat(compare(runs, i -> pay(high), i -> pay(low)).verdict())
        .isIn(ChangeVerdict.SAME, ChangeVerdict.FASTER);
    assertThat(compare(runs, i -> pay(low), i -> pay(high)).verdict())
        .isNotEqualTo(ChangeVerdict.FASTER);
    assertThat(compare(runs, i -> pay(one), i -> pay(one)).verdict()).isEqualTo(ChangeVerdict.SAME);
  }
}
