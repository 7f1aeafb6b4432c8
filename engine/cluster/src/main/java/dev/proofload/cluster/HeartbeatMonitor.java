package dev.proofload.cluster;

import java.time.Duration;

/**
 * How long ago the other end was last heard. Ignite reports a process that has died, but behind a
 * cut link it first tries every other member, which takes longer than a load may run unwatched.
 */
final class HeartbeatMonitor {
  static final Duration INTERVAL = Duration.ofSeconds(1);

  /** Nodes stop within 10 s of losing their coordinator. */
  static final Duration TIMEOUT = Duration.ofSeconds(7);

  private volatile long last = System.nanoTime();

  void reset() {
    last = System.nanoTime();
  }

  boolean silentFor(Duration limit) {
    return System.nanoTime() - last > limit.toNanos();
  }
}
