package dev.proofload.http.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdleTimeoutEstimateTest {
  private static final long MS = 1_000_000;
  private final IdleTimeoutEstimate timeout = new IdleTimeoutEstimate();

  @Test
  void noTimeoutExplainsTheCloseOfABusyConnectionOrOneThatComesLate() {
    assertThat(timeout.explainsClose(100 * MS, MS)).isFalse();
    assertThat(timeout.explainsClose(5000 * MS, 2000 * MS)).isFalse();
    assertThat(timeout.allowsReuse(5000 * MS)).isTrue();
  }

  @Test
  void afterOneLossConnectionsOfThatAgeAreAvoided() {
    timeout.recordSurvived(5001 * MS);
    assertThat(timeout.explainsClose(5000 * MS, MS)).isTrue();
    assertThat(timeout.allowsReuse(4000 * MS)).isTrue();
    assertThat(timeout.allowsReuse(4900 * MS)).isFalse();
    assertThat(timeout.allowsReuse(6000 * MS)).isFalse();
    assertThat(timeout.explainsClose(4999 * MS, MS)).as("one that was under way").isTrue();
  }

  @Test
  void aConnectionThatLastsEndsTheSuspicion() {
    assertThat(timeout.explainsClose(1000 * MS, MS)).isTrue();
    assertThat(timeout.allowsReuse(3000 * MS)).isTrue();
    timeout.recordSurvived(3000 * MS);
    assertThat(timeout.allowsReuse(1000 * MS)).isTrue();
    assertThat(timeout.explainsClose(1100 * MS, MS)).isFalse();
  }
}
