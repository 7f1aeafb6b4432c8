package dev.proofload.analysis.compare;

import dev.proofload.Result.Latency;
import dev.proofload.metrics.Samples;

/**
 * One figure of one run.
 *
 * @param standardError its standard error, from the luck of that run's samples alone
 */
record Estimate(double value, double standardError, long samples) {
  private static final double[] RANKS = {0, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999, 1};

  static Estimate mean(Latency times, long samples) {
    return new Estimate(times.mean(), times.stddev() / Math.sqrt((double) samples), samples);
  }

  /** A sample's rank is binomial whatever the times' shape, so the neighbours give the error. */
  static Estimate percentile(Latency times, double rank, long samples) {
    double margin = rankMargin(rank, samples);
    return new Estimate(
        interpolate(times, rank),
        (interpolate(times, rank + margin) - interpolate(times, rank - margin)) / 4,
        samples);
  }

  static Estimate percentile(Samples times, double rank) {
    double margin = rankMargin(rank, times.count());
    long[] nanos = times.percentiles(100 * (rank - margin), 100 * rank, 100 * (rank + margin));
    return new Estimate(nanos[1] / 1e6, (nanos[2] - nanos[0]) / 4e6, times.count());
  }

  /** Two standard errors of a sample's rank. */
  private static double rankMargin(double rank, long samples) {
    return 2 * Math.sqrt(rank * (1 - rank) / (double) samples);
  }

  /** None out of few is no proof of none, so the error is never 0. */
  static Estimate share(long part, long whole) {
    double likely = (part + 1.0) / (whole + 2.0);
    return new Estimate(
        (double) part / whole, Math.sqrt(likely * (1 - likely) / (double) whole), whole);
  }

  /** Events that come at random, for each of something else. */
  static Estimate ratio(long events, long per) {
    return new Estimate((double) events / per, Math.sqrt(Math.abs(events) + 1.0) / per, per);
  }

  private static double interpolate(Latency t, double rank) {
    double[] times = {t.min(), t.p50(), t.p75(), t.p90(), t.p95(), t.p99(), t.p999(), t.max()};
    for (int i = 1; i < RANKS.length; i++) {
      if (rank < RANKS[i]) {
        double along = Math.max(0, rank - RANKS[i - 1]) / (RANKS[i] - RANKS[i - 1]);
        return times[i - 1] + along * (times[i] - times[i - 1]);
      }
    }
    return t.max();
  }
}
