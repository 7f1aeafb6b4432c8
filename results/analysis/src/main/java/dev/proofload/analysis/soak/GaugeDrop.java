package dev.proofload.analysis.soak;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One large and lasting fall of a gauge, as when a cache is emptied. It would hide a leak that goes
 * on around it.
 *
 * @param index of the first point after it
 */
record GaugeDrop(int index, double depth) {
  /** How many points on each side of a drop are compared, as a fraction of all points. */
  private static final double SIDE_SHARE = 0.03;

  /** The deepest drop, unless another one is over a third as deep. */
  static Optional<GaugeDrop> find(GaugeSegment segment) {
    double[] floor = segment.minima();
    int side = Math.max(2, (int) (floor.length * SIDE_SHARE));
    double[] falls = new double[floor.length];
    int deepest = 0;
    for (int i = side; i + side <= floor.length; i++) {
      falls[i] = lowest(floor, i - side, i) - lowest(floor, i, i + side);
      deepest = falls[i] > falls[deepest] ? i : deepest;
    }
    int edge = Math.max(1, deepest - side);
    for (int i = edge; i < Math.min(deepest + side, floor.length); i++) {
      edge = floor[i - 1] - floor[i] > floor[edge - 1] - floor[edge] ? i : edge;
    }
    for (int i = 0; i < falls.length; i++) {
      if (Math.abs(i - edge) > side && falls[i] > falls[deepest] / 3) {
        return Optional.empty();
      }
    }
    return falls[deepest] > 0
        ? Optional.of(new GaugeDrop(edge, floor[edge - 1] - floor[edge]))
        : Optional.empty();
  }

  /** Whether a gauge never fell by this much. */
  static boolean neverFalls(GaugeSegment segment, double amount) {
    double[] floor = segment.minima();
    return IntStream.range(1, floor.length).noneMatch(i -> floor[i - 1] - floor[i] >= amount);
  }

  /** The segment without the drop: the earlier values are lowered by its depth. */
  GaugeSegment removeFrom(GaugeSegment segment) {

    double[] floor = segment.minima().clone();
    double[] mean = segment.mean().clone();
    for (int i = 0; i < index; i++) {
      floor[i] -= depth;
      mean[i] -= depth;
    }
    mean[index] = mean[index - 1]; // This bucket may include seconds from before the drop.
    return new GaugeSegment(
        segment.time(), floor, mean, segment.runTimes(), segment.instanceCounts());
  }

  /**
   * Whether the drop could belong to a sawtooth: the growth since has not clearly exceeded it, and
   * the growth over the whole segment is about enough to explain it.
   */
  boolean couldRecur(GaugeSegment segment, SteadyGrowth growth) {
    double[] time = segment.time();
    double since = growth.perSecond() * (growth.end() - time[index]);
    return since < 1.3 * depth && depth < 1.3 * growth.perSecond() * (growth.end() - time[0]);
  }

  private static double lowest(double[] values, int from, int until) {
    return Arrays.stream(values, from, until).min().orElseThrow();
  }
}
