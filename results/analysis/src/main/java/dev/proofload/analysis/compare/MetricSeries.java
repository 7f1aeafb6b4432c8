package dev.proofload.analysis.compare;

import java.util.List;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;

/**
 * One metric's value in each run of both sides.
 *
 * @param logarithmic whether to work on logarithms, because the noise is multiplicative, as that of
 *     times is
 */
record MetricSeries(List<Estimate> reference, List<Estimate> candidate, boolean logarithmic) {
  /** A variance, with its degrees of freedom. */
  record Noise(double variance, double degreesOfFreedom) {}

  static MetricSeries logScale(List<Estimate> reference, List<Estimate> candidate) {
    return new MetricSeries(
        reference,
        candidate,
        Stream.concat(reference.stream(), candidate.stream()).allMatch(r -> r.value() > 0));
  }

  boolean isOnBothSides() {
    return !reference.isEmpty() && !candidate.isEmpty();
  }

  boolean isAllZero() {
    return Stream.concat(reference.stream(), candidate.stream()).allMatch(r -> r.value() == 0);
  }

  /** Whether there are enough runs to estimate the noise between runs. */
  static boolean allowsTest(int runsOfBothSides) {
    return runsOfBothSides >= 4;
  }

  boolean allowsTest() {
    return allowsTest(reference.size() + candidate.size());
  }

  double referenceMean() {
    return unscaled(StatUtils.mean(scaled(reference)));
  }

  double candidateMean() {
    return candidateMeanPlus(0);
  }

  /** The candidate's mean, shifted by {@code by} on the series' scale (logarithmic or linear). */
  double candidateMeanPlus(double by) {
    return unscaled(StatUtils.mean(scaled(candidate)) + by);
  }

  double difference() {
    return StatUtils.mean(scaled(candidate)) - StatUtils.mean(scaled(reference));
  }

  /** The number of samples on the side that has fewer. */
  long samples() {
    return Math.min(samples(reference), samples(candidate));
  }

  /**
   * The pooled variance: both sides' sums of squares over n₁ + n₂ − 2 degrees of freedom. Pooling
   * lets a single run be compared with a reference of several.
   */
  Noise noiseBetweenRuns() {
    int freedom = reference.size() + candidate.size() - 2;
    return new Noise(
        (sumOfSquares(reference) + sumOfSquares(candidate)) / Math.max(1, freedom), freedom);
  }

  /**
   * The standard error of the difference of means, sqrt(s²(1/n₁ + 1/n₂)). It is never less than the
   * sampling error, since runs can only agree better than that by chance.
   */
  double standardError(Noise noise) {
    double weight = 1.0 / reference.size() + 1.0 / candidate.size();
    return Math.max(Math.sqrt(noise.variance() * weight), samplingError());
  }

  double samplingError() {
    return Math.sqrt(samplingVariance(reference) + samplingVariance(candidate));
  }

  private double samplingVariance(List<Estimate> side) {
    return side.stream()
            .mapToDouble(
                r -> Math.pow(logarithmic ? r.standardError() / r.value() : r.standardError(), 2))
            .sum()
        / Math.pow(side.size(), 2);
  }

  private double sumOfSquares(List<Estimate> side) {
    return StatUtils.variance(scaled(side)) * (side.size() - 1);
  }

  private double[] scaled(List<Estimate> side) {
    return side.stream().mapToDouble(r -> logarithmic ? Math.log(r.value()) : r.value()).toArray();
  }

  private double unscaled(double scaled) {
    return logarithmic ? Math.exp(scaled) : scaled;
  }

  private static long samples(List<Estimate> side) {
    return side.stream().mapToLong(Estimate::samples).sum();
  }
}
