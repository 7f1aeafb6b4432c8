package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.MetricSeries.Noise;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.special.Gamma;
import org.hipparchus.stat.StatUtils;

/**
 * Smyth's moderated t-statistic. A few runs give a poor estimate of one method's variance, but a
 * good one of the typical variance of fifty methods. So each method's variance s², with d degrees
 * of freedom, is shrunk towards a prior s₀² with d₀: (d·s² + d₀·s₀²) / (d + d₀). The more alike the
 * methods are, the larger d₀ is.
 */
final class ModeratedVariance {
  private static final int MIN_METHODS = 10;

  /** Caps d₀. Methods share a machine, so their noise is not independent. */
  private static final double MAX_PRIOR_FREEDOM = 10;

  /** Some methods are this much noisier than the typical one. */
  private static final double MAX_NOISE_RATIO = 1.5;

  private ModeratedVariance() {}

  /** For series that all have the same number of runs. */
  static Function<MetricSeries, Noise> estimator(List<MetricSeries> all) {
    List<Noise> known =
        all.stream()
            .filter(series -> series.logarithmic() && series.allowsTest())
            .map(MetricSeries::noiseBetweenRuns)
            .filter(noise -> noise.variance() > 0)
            .toList();
    if (known.size() < MIN_METHODS) {
      return MetricSeries::noiseBetweenRuns;
    }
    Noise prior = prior(known);
    return series -> {
      Noise own = series.noiseBetweenRuns();
      double freedom = own.degreesOfFreedom() + prior.degreesOfFreedom();
      double squares =
          own.variance() * own.degreesOfFreedom() + prior.variance() * prior.degreesOfFreedom();
      return series.logarithmic() ? new Noise(squares / freedom, freedom) : own;
    };
  }

  /**
   * With one run a side: the methods' common shift, and how far noise alone could move one method
   * away from it. The margin is 0 if there are too few methods to tell.
   */
  record Scatter(double medianShift, double noiseMargin) {
    boolean isWithinNoise(MetricSeries series) {
      double shift = Math.abs(series.difference());
      return noiseMargin > 0
          && shift < noiseMargin + (isOutlier(series) ? 0 : Math.abs(medianShift));
    }

    boolean isOutlier(MetricSeries series) {
      return noiseMargin > 0 && Math.abs(series.difference() - medianShift) >= noiseMargin;
    }
  }

  /**
   * Estimates the noise from the spread of all methods' shifts, using medians so that the few real
   * changes do not affect it. For normal noise, the median absolute deviation is Φ⁻¹(0.75) standard
   * deviations. The margin is that deviation times the Bonferroni-corrected normal quantile.
   */
  static Scatter scatter(List<MetricSeries> all) {
    double[] shifts =
        all.stream()
            .filter(MetricSeries::logarithmic)
            .mapToDouble(MetricSeries::difference)
            .toArray();
    if (shifts.length < MIN_METHODS) {
      return new Scatter(0, 0);
    }
    double usual = StatUtils.percentile(shifts, 50);
    double off =
        StatUtils.percentile(
            DoubleStream.of(shifts).map(shift -> Math.abs(shift - usual)).toArray(), 50);
    NormalDistribution normal = new NormalDistribution();
    return new Scatter(
        usual,
        MAX_NOISE_RATIO
            * off
            / normal.inverseCumulativeProbability(0.75)
            * normal.inverseCumulativeProbability(1 - SignificanceTest.ALPHA / 2 / shifts.length));
  }

  /**
   * Fits d₀ and s₀² by the method of moments. Across methods, log s² has the variance ψ′(d/2) +
   * ψ′(d₀/2), which gives d₀, and the mean log s₀² + bias(d/2) − bias(d₀/2), which gives s₀².
   */
  private static Noise prior(List<Noise> known) {
    double half = known.getFirst().degreesOfFreedom() / 2;
    double[] logs = known.stream().mapToDouble(noise -> Math.log(noise.variance())).toArray();
    double excessVariance = StatUtils.variance(logs) - Gamma.trigamma(half);
    double priorHalf =
        excessVariance <= Gamma.trigamma(MAX_PRIOR_FREEDOM / 2)
            ? MAX_PRIOR_FREEDOM / 2
            : new BrentSolver()
                .solve(500, x -> Gamma.trigamma(x) - excessVariance, 1e-4, MAX_PRIOR_FREEDOM / 2);
    return new Noise(Math.exp(StatUtils.mean(logs) - bias(half) + bias(priorHalf)), 2 * priorHalf);
  }

  /**
   * The mean of log(s² / σ²) for a variance estimate with d degrees of freedom: ψ(d/2) − log(d/2).
   */
  private static double bias(double halfFreedom) {
    return Gamma.digamma(halfFreedom) - Math.log(halfFreedom);
  }
}
