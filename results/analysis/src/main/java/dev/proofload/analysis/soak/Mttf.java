package dev.proofload.analysis.soak;

import dev.proofload.text.Numbers;
import org.hipparchus.distribution.continuous.ChiSquaredDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Mean time to failure, for failures that come at a constant rate in a test of fixed length. Each
 * bound is one-sided, with 95% confidence.
 *
 * <p>The number of failures r in a time T is Poisson, and a Poisson tail is a chi-squared tail. So
 * the lower bound is 2T / χ²(0.95; 2r + 2), and the upper bound is 2T / χ²(0.05; 2r).
 *
 * @param meanSeconds null with no failure, as is the upper bound
 */
public record Mttf(
    long failures,
    double seconds,
    @Nullable Double meanSeconds,
    double atLeastSeconds,
    @Nullable Double atMostSeconds) {
  private static final double CONFIDENCE = 0.95;

  static Mttf of(long failures, double seconds) {
    double atLeast = 2 * seconds / quantile(2 * failures + 2, CONFIDENCE);
    return failures == 0
        ? new Mttf(0, seconds, null, atLeast, null)
        : new Mttf(
            failures,
            seconds,
            seconds / failures,
            atLeast,
            2 * seconds / quantile(2 * failures, 1 - CONFIDENCE));
  }

  /**
   * How long a test with this many failures must run to show a target: the lower bound, solved for
   * T.
   */
  double secondsToShow(double target) {
    return target * quantile(2 * failures + 2, CONFIDENCE) / 2;
  }

  public String sentence() {
    String bound = "at least %s with 95%% confidence.".formatted(Finding.time(atLeastSeconds));
    return meanSeconds == null
        ? "With no failure in %s, the mean time to failure is %s"
            .formatted(Finding.time(seconds), bound)
        : "With %s in %s, the mean time to failure is about %s, and %s"
            .formatted(
                Numbers.count(failures, "failure"),
                Finding.time(seconds),
                Finding.time(meanSeconds),
                bound);
  }

  private static double quantile(long freedom, double share) {
    return new ChiSquaredDistribution((double) freedom).inverseCumulativeProbability(share);
  }
}
