package dev.proofload.timing.recorder;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The calls that began between two consecutive boundaries of all subscriptions. */
final class CallWindow {
  final long from;
  private final long until;

  /** The window that its stripe opened before this one. */
  final @Nullable CallWindow previous;

  private @Nullable CallStats[] statsByMethod = new CallStats[0];

  /** The window between sorted boundaries that contains {@code time}. */
  CallWindow(long[] boundaries, long time, @Nullable CallWindow previous) {
    int passed = boundariesUpTo(boundaries, time);
    this.from = passed == 0 ? Long.MIN_VALUE : boundaries[passed - 1];
    this.until = passed == boundaries.length ? Long.MAX_VALUE : boundaries[passed];
    this.previous = previous;
  }

  /** How many of the sorted boundaries are at or before {@code time}. */
  static int boundariesUpTo(long[] boundaries, long time) {
    int passed = 0;
    while (passed < boundaries.length && boundaries[passed] <= time) {
      passed++;
    }
    return passed;
  }

  boolean contains(long time) {
    return from <= time && time < until;
  }

  CallStats statsOf(int id) {
    if (id >= statsByMethod.length) {
      statsByMethod =
          Arrays.copyOf(statsByMethod, Math.min(MethodRegistry.MAX_METHODS, 2 * id + 16));
    }
    CallStats stats = statsByMethod[id];
    if (stats == null) {
      stats = new CallStats();
      statsByMethod[id] = stats;
    }
    return stats;
  }

  void forEach(ObjIntConsumer<CallStats> statsAndId) {
    for (int id = 0; id < statsByMethod.length; id++) {
      CallStats stats = statsByMethod[id];
      if (stats != null) {
        statsAndId.accept(stats, id);
      }
    }
  }
}
