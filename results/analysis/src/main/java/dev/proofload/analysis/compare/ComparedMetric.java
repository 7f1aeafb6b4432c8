package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.CpuContention.Allowance;
import dev.proofload.analysis.compare.MetricSeries.Noise;
import java.util.List;

/**
 * A metric to compare, and how to test it.
 *
 * @param worseSign 1 if a rise is worse, -1 if a fall is
 * @param minChange the smallest absolute difference that counts
 * @param primary whether the runs must rule a slowdown out, and not just fail to show one
 * @param evidence with too few runs for a test, one of these series must have moved by more than
 *     its sampling error
 * @param outlier whether it moved differently from the many similar metrics that share its noise
 * @param contention how much worse a busy machine may have made each side
 */
record ComparedMetric(
    String name,
    MetricUnit unit,
    MetricSeries series,
    int worseSign,
    double minChange,
    boolean primary,
    Noise noise,
    List<MetricSeries> evidence,
    boolean outlier,
    Allowance contention) {

  /** A metric for which a rise is worse. */
  static ComparedMetric of(
      String figure, MetricUnit unit, MetricSeries series, double floor, boolean central) {
    return new ComparedMetric(
        figure,
        unit,
        series,
        1,
        floor,
        central,
        series.noiseBetweenRuns(),
        List.of(series),
        false,
        Allowance.NONE);
  }

  ComparedMetric worseIfLower() {
    return new ComparedMetric(
        name, unit, series, -1, minChange, primary, noise, evidence, outlier, contention);
  }

  ComparedMetric withNoise(Noise noise, List<MetricSeries> evidence) {
    return new ComparedMetric(
        name, unit, series, worseSign, minChange, primary, noise, evidence, outlier, contention);
  }

  ComparedMetric withContention(Allowance contention) {
    return new ComparedMetric(
        name, unit, series, worseSign, minChange, primary, noise, evidence, outlier, contention);
  }

  ComparedMetric withOutlier(boolean outlier) {
    return new ComparedMetric(
        name, unit, series, worseSign, minChange, primary, noise, evidence, outlier, contention);
  }
}
