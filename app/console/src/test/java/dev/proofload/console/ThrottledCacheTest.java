package dev.proofload.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThrottledCacheTest {
  private static final long MILLI = 1_000_000;
  private long now;
  private long worked;

  /** How often a view of this cost is made in 100 s in which it is asked for every 10 ms. */
  private long made(long cost) {
    worked = 0;
    ThrottledCache<Long> view = new ThrottledCache<>(() -> worked += cost, () -> now, () -> worked);
    for (int i = 0; i < 10_000; i++, now += 10 * MILLI) {
      view.get();
    }
    return worked / cost;
  }

  @Test
  void aViewStaysFreshIfItIsCheapAndUnderOnePercentIfItIsNot() {
    assertThat(made(MILLI)).isEqualTo(200);
    assertThat(made(40 * MILLI) * 40).isBetween(500L, 1000L);
    assertThat(made(900 * MILLI)).isEqualTo(4);
  }
}
