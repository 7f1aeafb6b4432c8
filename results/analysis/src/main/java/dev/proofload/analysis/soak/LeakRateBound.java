package dev.proofload.analysis.soak;

import java.util.List;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;

/** The slowest steady leak that a gauge's samples rule out. */
final class LeakRateBound {
  /**
   * The final fractions of the run to try. The whole run has the most samples, and its end has the
   * least warm-up.
   */
  private static final double[] WINDOWS = {1, 0.5, 0.25};

  private static final int BLOCKS = 6;
  private static final double CONFIDENCE = 0.995;

  /**
   * Resources are allocated in chunks, so growth below this fraction of the leak threshold may not
   * show.
   */
  private static final double RESOLUTION = 0.2;

  private LeakRateBound() {}

  /**
   * The upper confidence limit of the slope of the gauge's minima, |slope| + t × standard error,
   * plus an allowance for {@link #RESOLUTION}. It is in the gauge's unit per second, and the lowest
   * over all windows.
   */
  static double of(GaugeSegment segment, SteadyGrowth.Threshold threshold) {
    double[] floor = segment.minima();
    double bound = Double.POSITIVE_INFINITY;
    for (double window : WINDOWS) {
      List<BlockMinimum> minima =
          BlockMinimum.last(BlockMinimum.perBlock(segment.time(), floor, window / BLOCKS), BLOCKS);
      SimpleRegression line = BlockMinimum.regression(minima);
      double slope =
          minima.size() < 3
              ? Double.POSITIVE_INFINITY
              : Math.abs(line.getSlope())
                  + line.getSlopeStdErr()
                      * new TDistribution(minima.size() - 2)
                          .inverseCumulativeProbability(CONFIDENCE);
      bound =
          Math.min(bound, slope + RESOLUTION * threshold.amount() / (window * segment.seconds()));
    }
    // With samples in too few blocks for a line, only their whole range is known.
    return Double.isFinite(bound)
        ? bound
        : (StatUtils.max(floor) - StatUtils.min(floor) + threshold.amount()) / segment.seconds();
  }
}
