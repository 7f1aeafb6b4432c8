package dev.proofload.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FigureTest {
  @Test
  void ratiosAreTakenWithinEachRound() {
    Figure own = new Figure(List.of(90.0, 10.0, 40.0));
    Figure peer = new Figure(List.of(100.0, 20.0, 20.0));
    assertThat(own.over(peer).show(2, "")).isEqualTo("**0.90** (0.50 to 2.00)");
  }

  @Test
  void aPeerThatRanOnceServesEveryRound() {
    Figure ratio = new Figure(List.of(10.0, 30.0)).over(new Figure(List.of(10.0)));
    assertThat(ratio.median()).isEqualTo(2);
  }
}
