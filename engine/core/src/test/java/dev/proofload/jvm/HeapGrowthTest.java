package dev.proofload.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class HeapGrowthTest {
  private static final long SECOND = 1_000_000_000;

  /** The sizes that a heap of 400 is given in 8 s. */
  private static List<Long> sizes(double collectingShare, long used) {
    List<Long> sizes = new ArrayList<>();
    AtomicLong collecting = new AtomicLong();
    HeapGrowth growth = new HeapGrowth(400, 700, 0, collecting::get, sizes::add);
    for (int second = 1; second <= 8; second++) {
      collecting.addAndGet((long) (collectingShare * SECOND));
      growth.growIfNeeded(second * SECOND, used);
    }
    return sizes;
  }

  @Test
  void aFullHeapGrowsWhileTheCollectorIsBusyUpToItsLimit() {
    assertThat(sizes(0.9, 390)).containsExactly(500L, 625L, 700L, 700L);
  }

  @Test
  void anIdleCollectorOrAnEmptyHeapChangesNothing() {
    assertThat(sizes(0.1, 390)).isEmpty();
    assertThat(sizes(0.9, 100)).isEmpty();
  }
}
