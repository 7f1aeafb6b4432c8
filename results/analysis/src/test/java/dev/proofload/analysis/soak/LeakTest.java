package dev.proofload.analysis.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Verdict;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeakTest {
  private static final int SOAKS = 200;

  /** From 40 s of one-second modules to 900 s of five-second ones. */
  static SyntheticSoak sized(long seed) {
    return switch ((int) (seed % 4)) {
      case 0 -> new SyntheticSoak(seed, 40, 1);
      case 1 -> new SyntheticSoak(seed, 120, 1);
      case 2 -> new SyntheticSoak(seed, 300, 3);
      default -> new SyntheticSoak(seed, 900, 5);
    };
  }

  static SyntheticSoak healthy(long seed) {
    SyntheticSoak soak = sized(seed);
    double size = soak.random.nextDouble(30, 300);
    double fills = soak.random.nextDouble(0.1, 0.8);
    soak.noise(soak.random.nextDouble(0.1, 3));
    return switch ((int) (seed / 4 % 5)) {
      case 0 -> soak.sawtooth(size, soak.random.nextDouble(2, soak.seconds / 3.0));
      case 1 -> soak.plus(t -> size * Math.min(1, t / fills));
      case 2 -> soak.plus(t -> size * (1 - Math.exp(-3 * t / fills))).holding(10);
      case 3 -> soak.noise(size / 10).holding(20);
      default -> soak.plus(t -> size * Math.min(1, t / fills)).sawtooth(size / 2, 9.3);
    };
  }

  /** In a short soak a leak must stand further out of the noise, as it has fewer samples. */
  static SyntheticSoak leaky(long seed) {
    SyntheticSoak soak = sized(seed);
    double total = soak.random.nextDouble(100, 400);
    soak.leaking((int) (seed % 6), total, 0).noise(total / 400);
    return switch ((int) (seed / 4 % 4)) {
      case 0 -> soak;
      case 1 -> soak.sawtooth(total / 40, soak.random.nextDouble(3, 12));
      case 2 -> soak.plus(t -> total / 2 * Math.min(1, t / 0.1));
      default -> soak.holding(total / 50);
    };
  }

  @Test
  void underTwoPercentOfHealthySoaksAreCalledLeaks() {
    List<Long> wrong =
        LongStream.range(0, SOAKS)
            .filter(s -> !healthy(s).answer().findings().isEmpty())
            .boxed()
            .toList();

    assertThat(wrong).hasSizeLessThan(SOAKS * 2 / 100);
  }

  @Test
  void overNinetyFivePercentOfPlantedLeaksNameTheirModuleAndNoneNamesAnother() {
    int named = 0;
    for (long seed = 0; seed < SOAKS; seed++) {
      String planted = SyntheticSoak.MODULES.get((int) (seed % 6));
      List<String> found = leaky(seed).answer().findings().stream().map(Finding::module).toList();
      assertThat(found).allMatch(module -> module == null || module.equals(planted));
      named += found.contains(planted) ? 1 : 0;
    }

    assertThat(named).isGreaterThan(SOAKS * 95 / 100);
  }

  @Test
  void underTwoPercentOfRandomWalksAreCalledLeaks() {
    assertThat(LongStream.range(0, SOAKS).mapToObj(seed -> sized(seed).wandering(5).answer()))
        .filteredOn(answer -> !answer.findings().isEmpty())
        .hasSizeLessThan(SOAKS * 2 / 100);
  }

  @ParameterizedTest
  @CsvSource({"800, 0.5", "800, 0.85", "70, 0.45"})
  void oneLargeReleaseHidesNoLeak(double amount, double at) {
    SyntheticSoak soak =
        new SyntheticSoak(1, 900, 5).leaking(2, 300, 0).noise(1).releasing(amount, at);

    assertThat(soak.answer().findings()).extracting(Finding::module).containsExactly("c");
  }

  @Test
  void aReleaseAloneIsNoLeakAndOneToothOfASawIsInconclusive() {
    SoakAnswer flat = new SyntheticSoak(1, 900, 5).noise(1).releasing(800, 0.5).answer();
    SoakAnswer tooth = new SyntheticSoak(1, 900, 5).plus(t -> 300 * (t % 0.6)).noise(1).answer();

    assertThat(flat.result().verdict()).isEqualTo(Verdict.PASS);
    assertThat(tooth.findings()).isEmpty();
    assertThat(tooth.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(tooth.result().reason()).contains("a leak or a slow cycle");
  }

  @Test
  void aSmallSteadyRiseIsInconclusiveWithItsRateAndHowLongToRun() {
    SoakAnswer answer = new SyntheticSoak(1, 60, 1).plus(t -> 5.6 * t).noise(0.02).answer();

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).containsPattern("grew by 33\\d MB an hour.*Soak for 4m");
    assertThat(verdictOf("no leak", answer)).isEqualTo(Verdict.INVALID);
    assertThat(new SyntheticSoak(1, 240, 1).plus(t -> 4 * 5.6 * t).noise(0.02).answer().findings())
        .hasSize(1);
  }

  @Test
  void aRiseInStepsIsNeverAPass() {
    SyntheticSoak soak = new SyntheticSoak(1, 600, 5).plus(t -> 230 * t).inChunksOf(64);

    assertThat(soak.answer().result().verdict()).isNotEqualTo(Verdict.PASS);
  }

  @Test
  void aPassSaysWhatRateItRulesOutAndALongerOrQuieterRunRulesOutMore() {
    SoakAnswer brief = new SyntheticSoak(1, 60, 1).noise(0.1).answer();
    double rate = brief.health().getFirst().rulesOutPerHour();

    assertThat(brief.result().reason())
        .containsPattern("rules out leaks of over 1\\d\\d MB of memory an hour");
    assertThat(
            new SyntheticSoak(1, 600, 1).noise(0.1).answer().health().getFirst().rulesOutPerHour())
        .isLessThan(rate / 8);
    assertThat(new SyntheticSoak(1, 60, 1).noise(10).answer().health().getFirst().rulesOutPerHour())
        .isGreaterThan(rate * 3);
  }

  @ParameterizedTest
  @CsvSource({"0.5, 1, the last 5m", "0.02, 1, the last 9m", "0.2, 0.9, for 7m"})
  void aProbeThatFallsSilentProvesNothing(double from, double until, String gap) {
    SoakAnswer answer =
        new SyntheticSoak(1, 600, 5).noise(1).missing(t -> t > from && t < until).answer();

    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).contains("The probe x gave no memory", gap);
    assertThat(answer.health().getFirst().state()).isEqualTo(SoakAnswer.State.GAPS);
  }

  @Test
  void aLeakThatWasSeenBeforeItsProbeDiedStands() {
    assertThat(
            new SyntheticSoak(1, 600, 5)
                .leaking(2, 300, 0)
                .missing(t -> t > 0.5)
                .answer()
                .findings())
        .extracting(Finding::module)
        .containsExactly("c");
  }

  @Test
  void tooFewSamplesProveNothing() {
    assertThat(new SyntheticSoak(1, 15, 1).answer().result().verdict()).isEqualTo(Verdict.INVALID);
  }

  @Test
  void aHeapThatNoFullCollectionClearedMayHoldOnlyGarbage() {
    SoakAnswer answer =
        new SyntheticSoak(1, 600, 5).gauge("jmx:1 heap_after_gc_mb").plus(t -> 300 * t).answer();

    assertThat(answer.findings()).isEmpty();
    assertThat(answer.result().verdict()).isEqualTo(Verdict.INVALID);
    assertThat(answer.result().reason()).contains("may be garbage");
  }

  @Test
  void noModulePassesBesideALeakThatMayBeItsOwn() {
    SoakAnswer unknown = new SyntheticSoak(1, 600, 5).plus(t -> 200 * t).noise(2).answer();
    SoakAnswer named = new SyntheticSoak(1, 600, 5).leaking(2, 300, 0).answer();

    assertThat(SyntheticSoak.MODULES)
        .map(module -> verdictOf("module " + module, unknown))
        .containsOnly(Verdict.INVALID);
    assertThat(verdictOf("module c", named)).isEqualTo(Verdict.FAIL);
    assertThat(verdictOf("module a", named)).isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @CsvSource({"FAIL, 0", "FAIL, 6", "INVALID, 0", "INVALID, 6"})
  void withNoFindingTheRulesVerdictAndSentenceStand(Verdict rules, double rise) {
    SoakAnswer answer = new SyntheticSoak(1, 60, 1).plus(t -> rise * t).answer(rules);

    assertThat(answer.result().verdict()).isEqualTo(rules);
    assertThat(answer.result().reason()).startsWith("The rules say so.");
  }

  private static Verdict verdictOf(String check, SoakAnswer answer) {
    return answer.checks().stream()
        .filter(c -> c.name().equals(check))
        .findFirst()
        .orElseThrow()
        .verdict();
  }

  @Test
  void aLeakHasItsRateItsStartAndItsEnd() {
    Finding leak =
        new SyntheticSoak(1, 7200, 20)
            .leaking(2, 300, 0.5)
            .sawtooth(40, 200)
            .answer()
            .findings()
            .getFirst();

    assertThat(leak.module()).isEqualTo("c");
    assertThat(leak.at()).isCloseTo(3600, withinPercentage(8));
    assertThat(leak.growth().perHour()).isCloseTo(300, withinPercentage(15));
    assertThat(leak.growth().exhaustedInHours()).isCloseTo(5, withinPercentage(20));
  }

  @Test
  void growthThatFollowsNoModuleBlamesNone() {
    for (long seed = 0; seed < 40; seed++) {
      assertThat(sized(seed).plus(t -> 200 * t).noise(2).holding(5).answer().findings())
          .singleElement()
          .matches(leak -> leak.module() == null && leak.sentence().contains("unknown"));
    }
  }

  @Test
  void twoModulesThatLeakAlikeAreBothSuspects() {
    Finding leak =
        new SyntheticSoak(3, 600, 2)
            .leaking(0, 200, 0)
            .leaking(4, 200, 0)
            .answer()
            .findings()
            .getFirst();

    assertThat(leak.module()).isNull();
    assertThat(leak.sentence()).contains("'a'", "'e'");
  }

  @Test
  void theMeanTimeToFailureHasTheTabulatedBounds() {
    // Chi-squared at 95%: 5.991 with 2 degrees of freedom and 15.507 with 8; at 5%, 1.635 with 6.
    assertThat(Mttf.of(0, 1000).atLeastSeconds()).isCloseTo(2000 / 5.991, withinPercentage(0.1));
    assertThat(Mttf.of(3, 1000).atLeastSeconds()).isCloseTo(2000 / 15.507, withinPercentage(0.1));
    assertThat(Mttf.of(3, 1000).atMostSeconds()).isCloseTo(2000 / 1.635, withinPercentage(0.1));
  }
}
