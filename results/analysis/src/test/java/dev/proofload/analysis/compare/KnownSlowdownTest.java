package dev.proofload.analysis.compare;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.Load;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownSlowdownTest {
  @Test
  void aSlowdownOf15PercentInOneOf50MethodsRanksFirst() {
    for (int method = 0; method < SyntheticApplication.METHODS; method += 5) {
      Comparison found = new SyntheticApplication(method, 0.01).compare(3, method, 1.15);
      MethodChange first = found.methods().getFirst();
      assertThat(first.method()).isEqualTo("m" + method);
      assertThat(first.time().change()).isCloseTo(0.15, within(0.04));
      assertThat(first.time().low()).isBetween(0.0, 0.15);
    }
  }

  @Test
  void itIsMostlyProvenThroughRealisticNoise() {
    List<Comparison> all =
        IntStream.range(0, 50)
            .mapToObj(n -> new SyntheticApplication(n, 0.03).compare(5, n, 1.15))
            .toList();
    assertThat(
            IntStream.range(0, 50)
                .filter(n -> all.get(n).methods().getFirst().method().equals("m" + n)))
        .hasSizeGreaterThanOrEqualTo(45);
    assertThat(all)
        .filteredOn(found -> found.verdict() == ChangeVerdict.SLOWER)
        .hasSizeGreaterThan(35);
  }

  @ParameterizedTest
  @CsvSource({"3, 0.05", "2, 0.15", "1, 0.05"})
  void aReleaseIsSeldomSlowerOrFasterThanItself(int runs, double noise) {
    assertThat(
            IntStream.range(0, 200)
                .mapToObj(n -> new SyntheticApplication(n, noise).compare(runs, 0, 1).verdict()))
        .filteredOn(verdict -> verdict == ChangeVerdict.SLOWER || verdict == ChangeVerdict.FASTER)
        .hasSizeLessThan(10);
  }

  @Test
  void withOneRunASideAMethodMustStandOutFromTheOthers() {
    assertThat(new SyntheticApplication(1, 0.01).compare(1, 7, 1.15).reason()).contains("Shop.m7:");
    assertThat(new SyntheticApplication(1, 0.15).compare(1, 0, 1).methods())
        .filteredOn(method -> method.time().verdict() == ChangeVerdict.SLOWER)
        .hasSizeLessThan(3);
  }

  @Test
  void onAQuietMachineAReleaseIsTheSameAsItself() {
    assertThat(
            IntStream.range(0, 10)
                .mapToObj(n -> new SyntheticApplication(n, 0.02).compare(3, 0, 1).verdict()))
        .containsOnly(ChangeVerdict.SAME);
  }

  @Test
  void aMethodThatIsCalled20TimesInsteadOfOnceIsCaught() {
    Comparison found =
        RunBuilder.compare(
            new RunBuilder(500).method("render", 500, 30, 31).method("load", 500, 1, 1),
            new RunBuilder(400).method("render", 400, 31, 49).method("load", 8000, 0.9, 0.9));

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(found.methods().getFirst().addedMs()).isCloseTo(17, within(1e-6));
    assertThat(found.reason()).contains("Shop.load", "its calls from 1 to 20");
  }

  @Test
  void callsThatSpillOverFromTheWarmUpAreNoChange() {
    Load load = Load.users(10, ofSeconds(3)).warmup(ofSeconds(1));
    Comparison found =
        RunBuilder.compare(
            new RunBuilder(80)
                .users(10, 27)
                .load(load)
                .method("late", 80, 7, 7)
                .method("slow", 80, 7, 7),
            new RunBuilder(80)
                .users(10, 27)
                .load(load)
                .method("late", 89, 7, 7)
                .method("slow", 80, 7.5, 7.5));

    assertThat(found.methods()).extracting(MethodChange::method).containsExactly("slow", "late");
    assertThat(found.methods().getLast().addedMs()).isCloseTo(0, within(1e-9));
  }

  @Test
  void theCauseComesBeforeItsCallers() {
    Comparison found =
        RunBuilder.compare(
            new RunBuilder(500)
                .method("handle", 500, 2, 10)
                .method("price", 500, 3, 8)
                .method("query", 500, 5, 5),
            new RunBuilder(500)
                .method("handle", 500, 2.1, 20.1)
                .method("price", 500, 3, 18)
                .method("query", 500, 15, 15));

    assertThat(found.methods())
        .extracting(MethodChange::method)
        .containsExactly("query", "handle", "price");
    assertThat(found.methods())
        .extracting(m -> m.time().verdict())
        .containsExactly(ChangeVerdict.SLOWER, ChangeVerdict.SAME, ChangeVerdict.SAME);
  }

  @Test
  void aNewMethodIsTheCauseOnlyIfItAddsTime() {
    RunBuilder before =
        new RunBuilder(500).step("pay", 10).method("old", 500, 9, 9).method("tax", 500, 1, 1);
    Comparison renamed =
        RunBuilder.compare(
            before,
            new RunBuilder(500)
                .step("pay", 11)
                .method("young", 500, 9, 9)
                .method("tax", 500, 2, 2));
    Comparison added =
        RunBuilder.compare(
            before,
            new RunBuilder(500)
                .step("pay", 15)
                .method("old", 500, 9, 9)
                .method("tax", 500, 1, 1)
                .method("audit", 500, 5, 5));

    assertThat(renamed.methods().getFirst().method()).isEqualTo("tax");
    assertThat(renamed.newMethods()).containsExactly("com.acme.Shop.young");
    assertThat(renamed.vanishedMethods()).containsExactly("com.acme.Shop.old");
    assertThat(added.reason()).contains("p50 of pay", "Shop.audit, which is new");
  }

  @Test
  void logsWithNoIterationsAndNoSelfTimeAreComparedByCall() {
    Comparison found =
        RunBuilder.compare(
            new RunBuilder(0).method("find", 60, 0, 6).method("connect", 56, 0, 120),
            new RunBuilder(0).method("find", 600, 0, 9).method("connect", 560, 0, 121));

    assertThat(found.verdict()).isEqualTo(ChangeVerdict.SLOWER);
    assertThat(found.reason())
        .contains("Shop.find: its time per call went from 6 ms to 9 ms (+50%)");
    assertThat(found.methods().getLast().time().verdict()).isEqualTo(ChangeVerdict.SAME);
  }
}
