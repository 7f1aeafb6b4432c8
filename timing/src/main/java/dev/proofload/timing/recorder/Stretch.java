package dev.proofload.timing.recorder;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The calls that began between two times at which some reader's window changes. */
final class Stretch {
  final long from;
  private final long until;

  /** The stretch that its stripe opened before this one. */
  final @Nullable Stretch earlier;

  private @Nullable Tally[] tallies = new Tally[0];

  /** The stretch between rising edges that holds a time. */
  Stretch(long[] edges, long time, @Nullable Stretch earlier) {
    int passed = edgesUpTo(edges, time);
    this.from = passed == 0 ? Long.MIN_VALUE : edges[passed - 1];
    this.until = passed == edges.length ? Long.MAX_VALUE : edges[passed];
    this.earlier = earlier;
  }

  /** How many of some rising edges lie at or before a time. */
  static int edgesUpTo(long[] edges, long time) {
    int passed = 0;
    while (passed < edges.length && edges[passed] <= time) {
      passed++;
    }
    return passed;
  }

  boolean holds(long time) {
    return from <= time && time < until;
  }

  Tally tally(int id) {
    if (id >= tallies.length) {
      tallies = Arrays.copyOf(tallies, Math.min(Catalog.MOST, 2 * id + 16));
    }
    Tally tally = tallies[id];
    if (tally == null) {
      tally = new Tally();
      tallies[id] = tally;
    }
    return tally;
  }

  void forEach(ObjIntConsumer<Tally> tallyAndId) {
    for (int id = 0; id < tallies.length; id++) {
      Tally tally = tallies[id];
      if (tally != null) {
        tallyAndId.accept(tally, id);
      }
    }
  }
}
