package dev.proofload.analysis.soak;

import java.util.List;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;

/** The slowest steady leak that a gauge's samples rule out. */
final class LeakRateBound {
  /** Closing shares of the run: the whole has the most samples, and the end the least warm-up. */
  private static final double[] WINDOWS = {1, 0.5, 0.25};

  private static final int BLOCKS = 6;
  private static final double CONFIDENCE = 0.995;

  /** Resources are taken in units, so growth under this share of a leak's least may not show. */
  private static final double RESOLUTION = 0.2;

  private LeakRateBound() {}

  /** In the gauge's unit per second: the upper confidence limit of its floor's slope. */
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
