package dev.proofload.analysis.scale;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How throughput grows with users. A value that the points do not support is null.
 *
 * @param peakUsers where throughput turns down
 * @param kneeUsers the first level within 10% of the best
 * @param intervals 95% confidence intervals, keyed by the values' JSON names
 * @param scatter the points' typical distance from the curve, as a share of the best throughput
 * @param doubt why nothing is extrapolated
 * @param points what was fitted
 */
public record Scalability(
    String sentence,
    @Nullable Double contention,
    @Nullable Double coherency,
    @Nullable Double singleRate,
    @Nullable Double peakUsers,
    @Nullable Double peakRate,
    @Nullable Double kneeUsers,
    Map<String, Range> intervals,
    @Nullable Double scatter,
    @Nullable Doubt doubt,
    List<Point> points) {

  /** One level for each of the three coefficients, and one more to estimate the error. */
  static final int MIN_LEVELS = 4;

  /** The ends of an interval. */
  public record Range(double low, double high) {}

  /** Why a fit cannot be used for predictions. */
  public enum Doubt {
    TOO_FEW_LEVELS,
    POOR_FIT,
    GENERATOR_LIMITED
  }

  public static Scalability of(List<Point> points) {
    return new ScalabilityEstimator(points, List.of()).scalability();
  }

  @JsonIgnore
  public Optional<Law> law() {
    return singleRate == null || contention == null || coherency == null
        ? Optional.empty()
        : Optional.of(new Law(singleRate, contention, coherency));
  }
}
