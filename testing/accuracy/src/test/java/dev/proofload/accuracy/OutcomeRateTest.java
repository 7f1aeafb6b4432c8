package dev.proofload.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeRateTest {
  private static final StudyOutcome RARE = StudyOutcome.under(0.05, "Rare");

  private static OutcomeRate row(StudyOutcome outcome, long count, long cases) {
    return new OutcomeRate("study", "quiet", outcome, count, cases);
  }

  @Test
  void theBoundIsTheRateAtWhichSoFewWouldHappenOneTimeInTwenty() {
    assertThat(Math.pow(1 - row(RARE, 0, 60).upperBound(), 60)).isCloseTo(0.05, within(1e-6));
    double p = row(RARE, 1, 10).upperBound();
    assertThat(Math.pow(1 - p, 10) + 10 * p * Math.pow(1 - p, 9)).isCloseTo(0.05, within(1e-6));
    assertThat(row(RARE, 3, 3).upperBound()).isEqualTo(1);
  }

  @Test
  void aTargetIsMissedFromItsOwnRateUp() {
    assertThat(row(RARE, 1, 21).missesTarget()).isFalse();
    assertThat(row(RARE, 1, 20).missesTarget()).isTrue();
    assertThat(row(StudyOutcome.never("Never"), 0, 1).missesTarget()).isFalse();
    assertThat(row(StudyOutcome.never("Never"), 1, 9999).missesTarget()).isTrue();
    assertThat(row(StudyOutcome.withoutTarget("Any"), 9, 9).missesTarget()).isFalse();
  }

  @Test
  void eachOutcomeIsCountedAmongItsOwnCases() {
    StudyOutcome other = StudyOutcome.never("Other");
    List<OutcomeRate> rows =
        OutcomeRate.of(
            "study",
            "quiet",
            List.of(RARE.observed(true), other.observed(false), RARE.observed(false)));

    assertThat(rows).containsExactly(row(RARE, 1, 2), row(other, 0, 1));
    assertThat(OutcomeRate.table(rows))
        .contains(
            "| Rare | 1 of 2 | 50% |", "under 5%: **missed**", "| 0 of 1 | 0% | 95% | 0: met |");
  }
}
