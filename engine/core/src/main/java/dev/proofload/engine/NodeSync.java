package dev.proofload.engine;

import dev.proofload.metrics.Interval;

/** Synchronizes a phase's start and stop with the other nodes. By default there are none. */
interface NodeSync {
  NodeSync NONE = new NodeSync() {};

  /**
   * Called when the users are ready. Returns the machine's time before which the load must not
   * begin.
   *
   * @param waitBriefly waits for a moment
   */
  default long awaitStart(Runnable waitBriefly) {
    return Long.MIN_VALUE;
  }

  /** Called when the load is over. Returns when the users may stop. */
  default void awaitStop(Interval last, Runnable waitBriefly) {}
}
