package dev.proofload.cluster;

import java.time.Duration;

/**
 * Tracks the time since the last message. Ignite reports a process that has died, but after a
 * network failure it first tries every other member, and load must not run unsupervised that long.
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
