package dev.proofload.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RoundValuesTest {
  @Test
  void ratiosAreTakenWithinEachRound() {
    RoundValues own = new RoundValues(List.of(90.0, 10.0, 40.0));
    RoundValues peer = new RoundValues(List.of(100.0, 20.0, 20.0));
    assertThat(own.dividedBy(peer).format(2, "")).isEqualTo("**0.90** (0.50 to 2.00)");
  }

  @Test
  void aPeerThatRanOnceServesEveryRound() {
    RoundValues ratio =
        new RoundValues(List.of(10.0, 30.0)).dividedBy(new RoundValues(List.of(10.0)));
    assertThat(ratio.median()).isEqualTo(2);
  }
}
