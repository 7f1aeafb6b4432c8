package dev.proofload.engine.recording;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds the periods in which a closed load's users waited and none of their steps ended. They send
 * nothing meanwhile (coordinated omission), so the samples alone would hide a stall. Times are the
 * phase's.
 */
final class StallDetector {
  /** Shorter gaps are ordinary scheduling noise. */
  static final long MIN_STALL_NANOS = 20_000_000;

  /** Keeps each shard's slot on a cache line of its own. */
  private static final int STRIDE = 16;

  /** A stall, with the steps that it has been recorded for. That set is its own lock. */
  record Stall(long from, long until, Set<String> steps) {}

  private final AtomicLongArray lastEnds;
  private volatile Stall latest = new Stall(0, 0, new HashSet<>());

  StallDetector(int shards) {
    lastEnds = new AtomicLongArray((shards + 1) * STRIDE);
  }

  /**
   * Called when a leaf step ends. Returns the stall that it waited in, if any.
   *
   * @param waited how long it took, without the generator's own delays
   */
  @Nullable Stall ended(int shard, long at, long waited) {
    int slot = (shard + 1) * STRIDE;
    if (waited >= MIN_STALL_NANOS && at - lastEnds.getOpaque(slot) >= MIN_STALL_NANOS) {
      detect(at, waited);
    }
    lastEnds.setOpaque(slot, at);
    Stall stall = latest;
    return stall.until() - Math.max(stall.from(), at - waited) >= MIN_STALL_NANOS ? stall : null;
  }

  private synchronized void detect(long at, long waited) {
    long quietSince = Math.max(at - waited, latest.until());
    for (int slot = STRIDE; slot < lastEnds.length(); slot += STRIDE) {
      quietSince = Math.max(quietSince, lastEnds.getOpaque(slot));
    }
    if (at - quietSince >= MIN_STALL_NANOS) {
      latest = new Stall(quietSince, at, new HashSet<>());
    }
  }
}
