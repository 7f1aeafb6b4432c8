package dev.proofload.engine;

import dev.proofload.metrics.Interval;

/** Keeps an engine in step with those that run the other shares. By default there are none. */
interface NodeSync {
  NodeSync NONE = new NodeSync() {};

  /**
   * Its users are ready. Returns the machine's time before which the load must not begin.
   *
   * @param waitBriefly waits for a moment
   */
  default long awaitStart(Runnable waitBriefly) {
    return Long.MIN_VALUE;
  }

  /** Its load is over. Returns when its users may stop. */
  default void awaitStop(Interval last, Runnable waitBriefly) {}
}
