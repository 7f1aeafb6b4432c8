package dev.proofload.analysis.soak;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.hipparchus.stat.StatUtils;

/**
 * A gauge over one period of a soak, with the modules' activity in that period. The arrays are
 * parallel.
 *
 * @param minima the lowest value in each bucket, which filters out the sawtooth of garbage
 *     collection
 * @param runTimes each module's cumulative running time, in seconds
 * @param instanceCounts how many instances of each module were running
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record GaugeSegment(
    double[] time,
    double[] minima,
    double[] mean,
    Map<String, double[]> runTimes,
    Map<String, double[]> instanceCounts) {

  int size() {
    return time.length;
  }

  /** The part from a time on. */
  GaugeSegment from(double start) {
    int first = (int) Arrays.stream(time).filter(at -> at < start).count();
    return map(values -> Arrays.copyOfRange(values, first, values.length));
  }

  GaugeSegment select(int[] points) {
    return map(values -> Arrays.stream(points).mapToDouble(i -> values[i]).toArray());
  }

  double seconds() {
    return time[time.length - 1] - time[0];
  }

  /** Merges the points into blocks of {@code size}, aligned to the end. */
  GaugeSegment downsample(int size) {
    GaugeSegment means = map(values -> blocks(values, size, false));
    return new GaugeSegment(
        means.time, blocks(minima, size, true), means.mean, means.runTimes, means.instanceCounts);
  }

  private GaugeSegment map(UnaryOperator<double[]> change) {
    return new GaugeSegment(
        change.apply(time),
        change.apply(minima),
        change.apply(mean),
        each(runTimes, change),
        each(instanceCounts, change));
  }

  private static Map<String, double[]> each(
      Map<String, double[]> all, UnaryOperator<double[]> change) {
    Map<String, double[]> changed = new LinkedHashMap<>();
    all.forEach((name, values) -> changed.put(name, change.apply(values)));
    return changed;
  }

  private static double[] blocks(double[] values, int size, boolean lowest) {
    int skipped = values.length % size;
    double[] blocks = new double[values.length / size];
    Arrays.setAll(
        blocks,
        i ->
            lowest
                ? StatUtils.min(values, skipped + i * size, size)
                : StatUtils.sum(values, skipped + i * size, size) / size);
    return blocks;
  }
}
