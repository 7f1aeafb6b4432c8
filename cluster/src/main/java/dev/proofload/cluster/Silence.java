package dev.proofload.cluster;

import java.time.Duration;

/**
 * How long ago the other end was last heard. Ignite reports a process that has died, but behind a
 * cut link it first tries every other member, which takes longer than a load may run unwatched.
 */
final class Silence {
  static final Duration PULSE_EVERY = Duration.ofSeconds(1);

  /** Nodes stop within 10 s of losing their coordinator. */
  static final Duration LIMIT = Duration.ofSeconds(7);

  private volatile long last = System.nanoTime();

  void end() {
    last = System.nanoTime();
  }

  boolean exceeds(Duration limit) {
    return System.nanoTime() - last > limit.toNanos();
  }
}
