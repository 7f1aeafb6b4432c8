package dev.proofload.engine.recording;

import static dev.proofload.spi.ProtocolContext.NEVER;

/**
 * The usual latency of one step of a scheduled scenario, before a backlog can have formed.
 *
 * <p>A rate counts what was completed. But a healthy server with 1 s replies has a second's work in
 * flight when the load ends, which is no shortfall. So work that took its usual time counts when it
 * was due, and only slower work counts later, by its {@linkplain #delay delay}.
 *
 * <p>Any shard may use it. A lost update only drops one sample of many, so there is no lock.
 */
final class LatencyBaseline {
  private static final long SECOND = 1_000_000_000;
  private static final long UNKNOWN = -1;
  private static final int MAX_FASTEST_MULTIPLE = 3;

  /** The slowest of the runs that fell due first, in the warm-up or in the measured time. */
  private static final class EarlyRuns {
    volatile long until = UNKNOWN;
    volatile long slowest = NEVER;

    void add(long origin, long latency, long length) {
      if (until == UNKNOWN) {
        until = origin + length;
        slowest = latency;
      } else if (origin < until && latency > slowest) {
        slowest = latency;
      }
    }
  }

  private final EarlyRuns first = new EarlyRuns();
  private final EarlyRuns firstMeasured = new EarlyRuns();
  private final RunningScenario scenario;
  private final long warmup;
  private final long earlyLength;
  private volatile long fastest = NEVER;

  /**
   * Set if a slow first reply outlasted a whole stage, as when the target is frozen from the start.
   */
  private volatile boolean unknowable;

  LatencyBaseline(RunningScenario scenario) {
    this.scenario = scenario;
    warmup = scenario.profile.warmup();
    earlyLength = Math.min(SECOND, (scenario.profile.end() - warmup) / 10);
  }

  /** Updates the baseline with a successful run. */
  void addSuccess(long origin, long latency, long service, long ended) {
    if (!known() && (unknowable || outlastsAStage(Math.max(origin, warmup), ended))) {
      unknowable |= latency > SECOND;
      return;
    }
    // Under a gross overload even the first runs queue for long, so they must not set the baseline.
    if (!known() || !outlasts(origin, ended)) {
      first.add(origin, latency, earlyLength);
      if (origin >= warmup) {
        firstMeasured.add(origin, latency, earlyLength);
      }
    }
    if (service < fastest) {
      fastest = service;
    }
  }

  private boolean outlastsAStage(long from, long ended) {
    return outlasts(from, ended)
        && (ended > scenario.loadEnd() || ended - from > scenario.profile.windowLength(from));
  }

  /** Whether something ended after the warm-up or stage that holds a time. */
  private boolean outlasts(long time, long ended) {
    long loadEnd = scenario.loadEnd();
    return time < loadEnd && ended > Math.min(scenario.profile.windowEnd(time), loadEnd);
  }

  boolean known() {
    return fastest != NEVER;
  }

  /**
   * {@code latency - fastest}, or 0 if the latency is at most {@code usual + fastest / 10}. The
   * usual time is the slowest early run, capped at {@code max(3 * fastest, 1 s)}.
   */
  long delay(long origin, long latency) {
    if (!known()) {
      return unknowable || latency > SECOND ? latency : 0;
    }
    long usual = origin < warmup ? first.slowest : Math.min(first.slowest, firstMeasured.slowest);
    // The early runs may have met a freeze or a queue, which must not become what is usual.
    usual = Math.min(usual, Math.max(MAX_FASTEST_MULTIPLE * fastest, SECOND));
    return latency - fastest / 10 <= usual ? 0 : latency - fastest;
  }
}
