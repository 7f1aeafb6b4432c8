package dev.proofload.engine.runtime;

import static dev.proofload.spi.ProtocolContext.NEVER;

/** Measures pauses of the whole process, such as for GC, by how late the ticker wakes. */
public final class PauseDetector {
  public static final long TICK = 5_000_000;

  private record State(long total, long nextTick) {
    long at(long now) {
      return nextTick < now - TICK ? total + now - nextTick : total;
    }
  }

  private volatile State state = new State(0, NEVER);

  /** Only the ticker's thread may call this. */
  public void tick(long now) {
    state = new State(state.at(now), now + TICK);
  }

  /** The total of all pauses, including one that the ticker has not yet woken from. */
  public long total(long now) {
    return state.at(now);
  }
}
