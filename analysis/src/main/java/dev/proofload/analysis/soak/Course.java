package dev.proofload.analysis.soak;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.hipparchus.stat.StatUtils;

/**
 * A gauge over a stretch of a soak, with what the modules did meanwhile. All arrays are in step.
 *
 * @param floor the lowest value around each time, which a collector's sawtooth does not reach
 * @param ran each module's running time so far, in seconds
 * @param running how many instances of each module were running
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record Course(
    double[] time,
    double[] floor,
    double[] mean,
    Map<String, double[]> ran,
    Map<String, double[]> running) {

  int size() {
    return time.length;
  }

  /** The part from a time on. */
  Course from(double start) {
    int first = (int) Arrays.stream(time).filter(at -> at < start).count();
    return map(values -> Arrays.copyOfRange(values, first, values.length));
  }

  Course only(int[] points) {
    return map(values -> Arrays.stream(points).mapToDouble(i -> values[i]).toArray());
  }

  double seconds() {
    return time[time.length - 1] - time[0];
  }

  /** The same in blocks of {@code size} points, counted back from the end. */
  Course coarse(int size) {
    Course means = map(values -> blocks(values, size, false));
    return new Course(means.time, blocks(floor, size, true), means.mean, means.ran, means.running);
  }

  private Course map(UnaryOperator<double[]> change) {
    return new Course(
        change.apply(time),
        change.apply(floor),
        change.apply(mean),
        each(ran, change),
        each(running, change));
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
