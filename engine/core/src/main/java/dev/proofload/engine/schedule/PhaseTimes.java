package dev.proofload.engine.schedule;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.engine.runtime.Machine;

/** When a phase begins and ends. Its times are nanoseconds since it began. */
public final class PhaseTimes {
  /** After a stop, work that was already due may still start for this long. */
  private static final long LATE_START_NANOS = 100_000_000;

  /** After a fault or an abort the answer is known, so there is little to wait for. */
  private static final long GRACE_AFTER_HALT = 5_000_000_000L;

  /** The time that work which follows a think gets before the cut. */
  private static final long REPLY_ALLOWANCE_NANOS = 5_000_000_000L;

  private final Machine machine;
  private final long grace;
  private volatile long origin = NEVER;
  private volatile long loadEnd;
  private volatile long startBy;
  private volatile long cutAt;

  public PhaseTimes(Machine machine, long loadEnd, long grace) {
    this.machine = machine;
    this.grace = grace;
    this.loadEnd = loadEnd;
    this.cutAt = loadEnd + grace;
    this.startBy = loadEnd + grace;
  }

  /** Sets the start time, unless the phase has been ended first. */
  public synchronized boolean begin(long machineTime) {
    if (!cancelled()) {
      origin = machineTime;
    }
    return begun();
  }

  /** Ends the load now, as if it had been planned so. */
  public void end() {
    end(grace, grace);
  }

  /** Ends the load now, and starts no backlog. What is under way has the whole grace period. */
  public void interrupt() {
    end(grace, LATE_START_NANOS);
  }

  /** Ends the load now, starts no backlog, and shortens the grace period. */
  public void halt() {
    end(Math.min(grace, GRACE_AFTER_HALT), LATE_START_NANOS);
  }

  private synchronized void end(long toFinish, long toStart) {
    long now = begun() ? Math.max(0, now()) : 0;
    cutAt = Math.min(cutAt, now + toFinish);
    startBy = Math.min(startBy, Math.min(cutAt, now + toStart));
    loadEnd = Math.min(loadEnd, now);
  }

  public boolean begun() {
    return origin != NEVER;
  }

  /** Whether the cut is so near that it could catch a healthy request that began now. */
  public boolean nearCut() {
    return now() >= cutAt - Math.min(REPLY_ALLOWANCE_NANOS, (cutAt - loadEnd) / 2);
  }

  public boolean cancelled() {
    return loadEnd == 0;
  }

  public long now() {
    return since(machine.now());
  }

  public long since(long machineTime) {
    return machineTime - origin;
  }

  public long machineTime(long time) {
    return time == NEVER ? NEVER : origin + time;
  }

  /** Nothing falls due from this time on. */
  public long loadEnd() {
    return loadEnd;
  }

  /** Nothing starts from this time on. */
  public long startBy() {
    return startBy;
  }

  /** What still runs at this time is cut. */
  public long cutAt() {
    return cutAt;
  }
}
