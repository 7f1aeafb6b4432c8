package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

/** Measures how long the whole process stands still, by how late the engine's clock ticks. */
final class Pauses {
  static final long TICK = 5_000_000;

  private record State(long total, long nextTick) {
    long at(long now) {
      return nextTick < now - TICK ? total + now - nextTick : total;
    }
  }

  private volatile State state = new State(0, NEVER);

  /** For the clock's thread alone. */
  void tick(long now) {
    state = new State(state.at(now), now + TICK);
  }

  /** All pauses so far, with the one that has just ended if the clock has not yet woken from it. */
  long total(long now) {
    return state.at(now);
  }
}
