package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

/** When a phase begins and ends. Its times are nanoseconds since it began. */
final class Term {
  /** After a halt, work that was already due may still start for this long. */
  private static final long LAST_CALL = 100_000_000;

  private static final long GRACE_AFTER_HALT = 5_000_000_000L;

  /** The time that work which follows a think gets before the cut. */
  private static final long TO_ANSWER = 5_000_000_000L;

  private final Machine machine;
  private final long grace;
  private volatile long origin = NEVER;
  private volatile long loadEnd;
  private volatile long startBy;
  private volatile long cutAt;

  Term(Machine machine, long loadEnd, long grace) {
    this.machine = machine;
    this.grace = grace;
    this.loadEnd = loadEnd;
    this.cutAt = loadEnd + grace;
    this.startBy = loadEnd + grace;
  }

  /** Sets the beginning, unless the phase has been ended first. */
  synchronized boolean begin(long machineTime) {
    if (!calledOff()) {
      origin = machineTime;
    }
    return begun();
  }

  /** Ends the load now. A halt also shortens the grace period and starts no backlog. */
  synchronized void end(boolean halt) {
    long now = begun() ? Math.max(0, now()) : 0;
    cutAt = Math.min(cutAt, now + (halt ? Math.min(grace, GRACE_AFTER_HALT) : grace));
    startBy = Math.min(startBy, halt ? Math.min(cutAt, now + LAST_CALL) : cutAt);
    loadEnd = Math.min(loadEnd, now);
  }

  boolean begun() {
    return origin != NEVER;
  }

  /** Whether the cut is so near that it could catch a healthy request that began now. */
  boolean closing() {
    return now() >= cutAt - Math.min(TO_ANSWER, (cutAt - loadEnd) / 2);
  }

  boolean calledOff() {
    return loadEnd == 0;
  }

  long now() {
    return since(machine.now());
  }

  long since(long machineTime) {
    return machineTime - origin;
  }

  long machineTime(long time) {
    return time == NEVER ? NEVER : origin + time;
  }

  /** Nothing falls due from this time on. */
  long loadEnd() {
    return loadEnd;
  }

  /** Nothing starts from this time on. */
  long startBy() {
    return startBy;
  }

  /** What still runs at this time is cut. */
  long cutAt() {
    return cutAt;
  }
}
