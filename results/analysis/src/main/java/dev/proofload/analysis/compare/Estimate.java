package dev.proofload.analysis.compare;

import dev.proofload.Result.Latency;
import dev.proofload.metrics.Samples;

/**
 * One metric's value in one run.
 *
 * @param standardError its sampling error, which leaves out the noise between runs
 */
record Estimate(double value, double standardError, long samples) {
  private static final double[] RANKS = {0, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999, 1};

  static Estimate mean(Latency times, long samples) {
    return new Estimate(times.mean(), times.stddev() / Math.sqrt((double) samples), samples);
  }

  /**
   * A percentile and its sampling error. For any distribution, the number of samples below the true
   * percentile is binomial. So the times at two standard errors of rank on either side are about
   * four standard errors apart.
   */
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

  /** Two standard errors of the fraction of n samples below quantile q: 2 × sqrt(q(1 − q) / n). */
  private static double rankMargin(double rank, long samples) {
    return 2 * Math.sqrt(rank * (1 - rank) / (double) samples);
  }

  /**
   * A proportion, with the binomial error sqrt(p(1 − p) / n). The error uses p = (k + 1) / (n + 2),
   * so that it is never 0: seeing no failures in a few samples does not prove that there are none.
   */
  static Estimate share(long part, long whole) {
    double likely = (part + 1.0) / (whole + 2.0);
    return new Estimate(
        (double) part / whole, Math.sqrt(likely * (1 - likely) / (double) whole), whole);
  }

  /** Events per unit. A Poisson count k has the error sqrt(k); adding 1 keeps it above 0. */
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
