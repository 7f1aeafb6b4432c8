package dev.proofload.engine;

import dev.proofload.Interval;

/** Keeps an engine in step with those that run the other shares. By default there are none. */
interface Cues {
  Cues ALONE = new Cues() {};

  /**
   * Its users are ready. Returns the machine's time before which the load must not begin.
   *
   * @param nap waits for a moment
   */
  default long awaitStart(Runnable nap) {
    return Long.MIN_VALUE;
  }

  /** Its load is over. Returns when its users may stop. */
  default void awaitDismissal(Interval last, Runnable nap) {}
}
