package dev.proofload.engine.runtime;

import static dev.proofload.spi.ProtocolContext.NEVER;

/** Measures how long the whole process stands still, by how late the engine's clock ticks. */
public final class PauseDetector {
  public static final long TICK = 5_000_000;

  private record State(long total, long nextTick) {
    long at(long now) {
      return nextTick < now - TICK ? total + now - nextTick : total;
    }
  }

  private volatile State state = new State(0, NEVER);

  /** For the clock's thread alone. */
  public void tick(long now) {
    state = new State(state.at(now), now + TICK);
  }

  /** All pauses so far, with the one that has just ended if the clock has not yet woken from it. */
  public long total(long now) {
    return state.at(now);
  }
}
