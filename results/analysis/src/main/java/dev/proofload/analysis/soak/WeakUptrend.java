package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.BlockMinimum.deepestFall;
import static dev.proofload.analysis.soak.BlockMinimum.largestRise;
import static dev.proofload.analysis.soak.BlockMinimum.last;
import static dev.proofload.analysis.soak.BlockMinimum.perBlock;
import static dev.proofload.analysis.soak.BlockMinimum.regression;

import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * A rise of a gauge's minima that has not leveled off. The test is weaker than that of {@link
 * SteadyGrowth}: the rise may be small, uneven or in steps.
 *
 * @param slopeRatio the slope of its second half over that of its first
 */
record WeakUptrend(SteadyGrowth growth, double rise, double slopeRatio) {
  /** The final fractions of the run to try, so that growth that starts late is found too. */
  private static final double[] WINDOWS = {1, 0.5, 0.3};

  private static final int[] BLOCKS = {12, 6};
  private static final double MIN_T_STATISTIC = 4;

  /** A slope below this fraction of the overall slope counts as flat. */
  private static final double FLAT_SLOPE_SHARE = 0.35;

  /** How many blocks the plateau check uses, and how many of them a plateau must span. */
  private static final int NARROW_BLOCKS = 20;

  private static final int MIN_PLATEAU_BLOCKS = 3;

  /** Looks for an uptrend against {@code clock}: the elapsed time, or a module's running time. */
  static Optional<WeakUptrend> find(GaugeSegment segment, double[] clock) {
    for (double window : WINDOWS) {
      for (int blocks : BLOCKS) {
        List<BlockMinimum> all = perBlock(clock, segment.minima(), window / blocks);
        List<BlockMinimum> minima = last(all, blocks);
        if (minima.size() >= BLOCKS[BLOCKS.length - 1] && rises(minima, all)) {
          SimpleRegression line = regression(minima);
          return levelsOff(minima, line) || levelsOff(narrowMinima(segment, clock, window), line)
              ? Optional.empty()
              : Optional.of(of(segment, clock, minima));
        }
      }
    }
    return Optional.empty();
  }

  /** Whether it is large enough for a leak, and is not slowing as a cache does. */
  boolean isLeak(SteadyGrowth.Threshold threshold) {
    return rise >= threshold.at(growth.level() - rise) && slopeRatio >= 0.7;
  }

  private static List<BlockMinimum> narrowMinima(
      GaugeSegment segment, double[] clock, double window) {
    return last(perBlock(clock, segment.minima(), window / NARROW_BLOCKS), NARROW_BLOCKS);
  }

  /**
   * Whether the slope is significant, and the rise clearly exceeds both its largest single step and
   * the deepest drop.
   */
  private static boolean rises(List<BlockMinimum> minima, List<BlockMinimum> all) {
    SimpleRegression line = regression(minima);
    double rise = minima.getLast().y() - minima.getFirst().y();
    return line.getSlope() > MIN_T_STATISTIC * line.getSlopeStdErr()
        && rise >= 2.5 * deepestFall(all)
        && rise >= 1.5 * largestRise(minima);
  }

  /** Whether it ends on a plateau that is longer than any pause on the way up. */
  private static boolean levelsOff(List<BlockMinimum> minima, SimpleRegression whole) {
    double level = FLAT_SLOPE_SHARE * whole.getSlope();
    for (int size = MIN_PLATEAU_BLOCKS; size < minima.size(); size++) {
      SimpleRegression closing = regression(last(minima, size));
      if (closing.getSlope() + 2 * closing.getSlopeStdErr() < level
          && !hasEarlierPlateau(minima, Math.max(MIN_PLATEAU_BLOCKS, size * 2 / 3), level)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasEarlierPlateau(List<BlockMinimum> minima, int size, double level) {
    double bottom = minima.getFirst().y();
    double margin = 0.15 * (minima.getLast().y() - bottom);
    for (int i = 0; i + size <= minima.size(); i++) {
      List<BlockMinimum> part = minima.subList(i, i + size);
      if (part.getFirst().y() > bottom + margin
          && part.getLast().y() < minima.getLast().y() - margin
          && regression(part).getSlope() < level) {
        return true;
      }
    }
    return false;
  }

  private static WeakUptrend of(GaugeSegment segment, double[] clock, List<BlockMinimum> minima) {
    SimpleRegression line = regression(minima);
    double[] time = segment.time();
    int end = time.length - 1;
    int start = 0;
    while (clock[start] < 2 * minima.getFirst().x() - minima.get(1).x()) {
      start++;
    }
    double perSecond = line.getSlope() * (clock[end] - clock[start]) / (time[end] - time[start]);
    int half = minima.size() / 2 + 1;
    return new WeakUptrend(
        new SteadyGrowth(
            time[start],
            time[end],
            perSecond,
            line.predict(clock[end]),
            line.getSlope() / line.getSlopeStdErr()),
        minima.getLast().y() - minima.getFirst().y(),
        regression(last(minima, half)).getSlope()
            / Math.abs(regression(minima.subList(0, half)).getSlope()));
  }
}
