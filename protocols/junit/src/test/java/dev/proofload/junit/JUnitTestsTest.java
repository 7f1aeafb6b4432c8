package dev.proofload.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.spi.PhaseDirector;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

class JUnitTestsTest {
  private static final String SAMPLES = SampleClasses.class.getName() + ".";

  @BeforeEach
  void forget() {
    SampleClasses.CALLS.clear();
  }

  private static Plan plan(String sample, int users, int each) {
    return JUnitTests.plan(Load.iterations(users, each), SAMPLES + sample);
  }

  @Test
  void aSlowSetUpIsOutsideTheSamplesAndTheIterations() {
    Result result = plan("SlowSetUp", 4, 25).run();

    result.assertPassed();
    assertThat(result.total().count()).isEqualTo(100);
    assertThat(result.iterations().ok()).isEqualTo(100);
    assertThat(result.step("SlowSetUp.quick").latencyMs().min()).isBetween(1.0, 19.0);
    assertThat(result.iterations().latencyMs().min()).isBetween(1.0, 19.0);
    assertThat(SampleClasses.CALLS)
        .isEqualTo(Map.of("beforeAll", 1, "beforeEach", 100, "afterEach", 100, "afterAll", 1));
  }

  @Test
  void eachKindOfTestIsAStepAndTheClassOpensOnceForAllPhases() {
    Result result = plan("Everything", 2, 3).using(PhaseDirector.repeat(2)).run();

    result.assertPassed();
    assertThat(result.steps())
        .extracting(Result.Step::name, Result.Step::count)
        .containsExactlyInAnyOrder(
            tuple("Everything.resolved", 12L),
            tuple("Everything.each", 36L),
            tuple("Everything.made", 24L),
            tuple("Everything.forgiven", 12L),
            tuple("Everything.Inner.deep", 12L));
    assertThat(result.counters()).containsEntry("aborted", 12L);
    assertThat(SampleClasses.CALLS)
        .containsEntry("beforeAll", 1)
        .containsEntry("afterAll", 1)
        .containsEntry("each 2", 12)
        .doesNotContainKey("off");
  }

  @Test
  void aTestFailsWhenJUnitSaysSoAndTheOthersStillRun() {
    Result result = plan("Failing", 2, 1).run();

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.iterations().failed()).isEqualTo(2);
    assertThat(result.total().count()).isEqualTo(10);
    assertThat(result.errors())
        .extracting(Result.ErrorCount::step, Result.ErrorCount::count)
        .containsExactlyInAnyOrder(
            tuple("Failing.early", 2L),
            tuple("Failing.late", 2L),
            tuple("Failing.wrong", 2L),
            tuple("Failing.hangs", 2L));
    assertThat(result.errors()).anyMatch(error -> error.kind().equals("SetUpFailed"));
    assertThat(result.step("Failing.early").latencyMs().max()).isZero();
  }

  @Test
  void aClassThatCannotOpenIsInvalidAndIsClosed() {
    Result result = plan("Unready", 2, 1).run();

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("no server");
    assertThat(SampleClasses.CALLS).isEqualTo(Map.of("beforeAll", 1, "afterAll", 1));
  }

  @Test
  void aRunInWhichNothingWasTestedDoesNotPass() {
    Result result = plan("Everything#assumes", 1, 3).run();

    assertThat(result.passed()).isFalse();
    assertThat(result.iterations().scheduled()).isZero();
    for (String sample : new String[] {"Everything#off", "Unwanted"}) {
      assertThatThrownBy(plan(sample, 1, 3)::run)
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("disabled");
    }
  }

  @Test
  void selectorsPickMethodsAndNestedClassesAndAPlanCanRunAgain() {
    Plan plan =
        JUnitTests.plan(
            Load.iterations(1, 1), SAMPLES + "Everything#each", SAMPLES + "Everything.Inner");

    for (int i = 0; i < 2; i++) {
      assertThat(plan.run().steps())
          .extracting(Result.Step::name)
          .containsExactly("Everything.each", "Everything.Inner.deep");
    }
    assertThat(SampleClasses.CALLS).containsEntry("afterAll", 2);
  }

  @Test
  void aSelectorWithoutTestsIsRefused() {
    Map.of(
            SAMPLES + "SlowSetUp#quik",
            "Its tests are: quick.",
            "com.acme.Missing",
            "There is no class com.acme.Missing",
            "java.lang.String",
            "has no JUnit 5 or 6 tests",
            "src/ShopTest.java",
            "Give a compiled class")
        .forEach(
            (selector, message) ->
                assertThatThrownBy(() -> JUnitTests.plan(Load.iterations(1, 1), selector).run())
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining(message));
  }

  @ParameterizedClass
  @ValueSource(strings = {"a", "b"})
  static class Rounds extends SampleClasses.Counted {
    @Parameter String letter;

    @Test
    void spelt() {
      SampleClasses.call(letter);
    }
  }

  @Test
  void aParameterizedClassRunsEachRound() {
    Result result = JUnitTests.plan(Load.iterations(2, 2), Rounds.class.getName()).run();

    assertThat(result.step("Rounds.spelt").count()).isEqualTo(8);
    assertThat(SampleClasses.CALLS).containsEntry("beforeAll", 1).containsEntry("b", 4);
  }
}
