package dev.proofload.spi;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers that never repeat in a run, on any of its nodes. There is one counter for the process,
 * since ids and seeds repeat from phase to phase.
 */
public final class UniqueNumbers {
  /** Enough for a million a second for eleven days. */
  private static final long BLOCK = 1_000_000_000_000L;

  /** It starts anywhere among the 16-digit numbers that JSON holds exactly, to keep runs apart. */
  private static final AtomicLong NEXT =
      new AtomicLong(new SecureRandom().nextLong(1000 * BLOCK, 8000 * BLOCK));

  private UniqueNumbers() {}

  public static long next() {
    return NEXT.getAndIncrement();
  }

  /** Reserves a block of numbers for a node, and returns its first. */
  public static long reserve() {
    return NEXT.getAndAdd(BLOCK);
  }

  /** Continues in a block that the coordinator reserved. */
  public static void continueFrom(long first) {
    NEXT.set(first);
  }
}
