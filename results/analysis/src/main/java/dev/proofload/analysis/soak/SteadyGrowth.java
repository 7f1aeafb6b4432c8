package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.BlockMinimum.deepestFall;
import static dev.proofload.analysis.soak.BlockMinimum.largestRise;
import static dev.proofload.analysis.soak.BlockMinimum.last;
import static dev.proofload.analysis.soak.BlockMinimum.perBlock;
import static dev.proofload.analysis.soak.BlockMinimum.regression;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * A steady rise of a gauge's minima that continues at the end of the run. The checks use sample
 * counts and fractions of the run, never absolute times, so they work for any duration.
 *
 * @param start when it began, in seconds
 * @param level the fitted line's value at the end
 * @param tStatistic the slope over its standard error
 */
record SteadyGrowth(double start, double end, double perSecond, double level, double tStatistic) {
  static final int MIN_SAMPLES = 20;

  /** The final fractions of the run to try, so that growth that starts late is found too. */
  private static final double[] WINDOWS = {1, 0.75, 0.5, 0.33};

  /**
   * The numbers of blocks to try. Wide blocks filter out a slow sawtooth, and narrow ones give more
   * points.
   */
  private static final int[] BLOCKS = {5, 7, 12};

  /**
   * The final fraction of the run to search for drops. A sawtooth that has dropped at all has done
   * so there.
   */
  private static final double LOOK_BACK = 0.67;

  private static final double FINAL_BLOCK_SHARE = 0.055;
  private static final double MIN_T_STATISTIC = 6;
  private static final int NARROW_BLOCKS = 30;
  private static final double MIN_EVENNESS_NARROW = 3.5;
  private static final double MIN_EVENNESS_WIDE = 10;

  /**
   * The smallest rise that counts. It must reach both an amount and a fraction of the starting
   * level.
   */
  record Threshold(double amount, double share) {
    double at(double level) {
      return Math.max(amount, share * Math.abs(level));
    }
  }

  /**
   * Looks for growth.
   *
   * @param clock the x axis: the elapsed time, or a module's running time
   */
  static Optional<SteadyGrowth> find(GaugeSegment segment, double[] clock, Threshold threshold) {
    List<SteadyGrowth> found = new ArrayList<>();
    for (double window : WINDOWS) {
      for (int blocks : BLOCKS) {
        if (segment.size() >= MIN_SAMPLES && segment.size() * window >= blocks) {
          find(segment, clock, threshold, window, blocks).ifPresent(found::add);
        }
      }
    }
    return found.stream().max(Comparator.comparingDouble(SteadyGrowth::tStatistic));
  }

  private static Optional<SteadyGrowth> find(
      GaugeSegment segment, double[] clock, Threshold threshold, double window, int blocks) {
    List<BlockMinimum> all = perBlock(clock, segment.minima(), window / blocks);
    if (all.size() < blocks) {
      return Optional.empty();
    }
    List<BlockMinimum> minima = last(all, blocks);
    SimpleRegression line = regression(minima);
    double rise = minima.getLast().y() - minima.getFirst().y();
    double tStatistic = Math.min(line.getSlope() / line.getSlopeStdErr(), 1000) * Math.sqrt(window);
    List<BlockMinimum> recent =
        last(all, Math.max(blocks, (int) Math.ceil(all.size() * LOOK_BACK) + 1));
    boolean grows =
        line.getSlope() > MIN_T_STATISTIC * line.getSlopeStdErr()
            && rise >= threshold.at(minima.getFirst().y())
            && rise >= 3 * deepestFall(recent)
            && rise >= 2.5 * largestRise(minima)
            && keepsSlope(all, blocks)
            && !couldBeRandomWalk(clock, segment.minima(), window, minima)
            && !levelsOff(clock, segment.minima(), line.getSlope());
    if (!grows) {
      return Optional.empty();
    }
    double[] time = segment.time();
    int end = time.length - 1;
    int start = start(all, clock, line);
    double perSecond = line.getSlope() * (clock[end] - clock[start]) / (time[end] - time[start]);
    return Optional.of(
        new SteadyGrowth(time[start], time[end], perSecond, line.predict(clock[end]), tStatistic));
  }

  /** Whether the rise is as steep at the end as before. A cache that fills up flattens out. */
  private static boolean keepsSlope(List<BlockMinimum> all, int blocks) {
    List<BlockMinimum> minima = last(all, blocks);
    double early = regression(minima.subList(0, blocks / 2 + 1)).getSlope();
    double late = regression(last(minima, blocks / 2 + 1)).getSlope();
    double slope = regression(minima).getSlope();
    SimpleRegression closing = regression(last(minima, Math.max(2, blocks / 4)));
    double noise = Math.sqrt(regression(minima).getMeanSquareError() / closing.getXSumSquares());
    List<BlockMinimum> before = last(all.subList(0, all.size() - blocks + 1), blocks);
    boolean slowing = before.size() > 2 && regression(before).getSlope() > 1.4 * slope;
    return early >= 0.4 * slope
        && late >= (slowing ? 0.85 : 0.7) * early
        && closing.getSlope() + Math.min(noise, 0.3 * slope) >= 0.7 * slope;
  }

  /**
   * Whether a random walk could explain the rise. A walk fits a line more often than independent
   * noise does, so the rise is compared with the spread of its own steps, in both narrow and wide
   * blocks.
   */
  private static boolean couldBeRandomWalk(
      double[] clock, double[] floor, double window, List<BlockMinimum> wide) {
    return evenness(wide) < MIN_EVENNESS_WIDE
        && evenness(last(perBlock(clock, floor, window / NARROW_BLOCKS), NARROW_BLOCKS))
            < MIN_EVENNESS_NARROW;
  }

  /**
   * The total rise in standard deviations of a random walk: m steps with a standard deviation s add
   * up to a deviation of s × sqrt(m). Here s is estimated from the steps' residuals, with m − 1
   * degrees of freedom.
   */
  private static double evenness(List<BlockMinimum> minima) {
    double length = minima.getLast().x() - minima.getFirst().x();
    double slope = (minima.getLast().y() - minima.getFirst().y()) / length;
    double squares = 0;
    for (int i = 1; i < minima.size(); i++) {
      double step = minima.get(i).x() - minima.get(i - 1).x();
      squares += Math.pow(minima.get(i).y() - minima.get(i - 1).y() - slope * step, 2);
    }
    return slope
        * length
        / Math.sqrt(squares * (minima.size() - 1) / Math.max(1, minima.size() - 2));
  }

  /** Whether the very end is flat, which wide blocks would not show. */
  private static boolean levelsOff(double[] clock, double[] floor, double slope) {
    List<BlockMinimum> closing = last(perBlock(clock, floor, FINAL_BLOCK_SHARE), 3);
    var range = closing.stream().mapToDouble(BlockMinimum::y).summaryStatistics();
    double expected = slope * 2 * FINAL_BLOCK_SHARE * (clock[clock.length - 1] - clock[0]);
    return range.getMax() - range.getMin() < 0.35 * expected;
  }

  /** The index at which the fitted line, extended backwards, meets the gauge's earlier level. */
  private static int start(List<BlockMinimum> all, double[] clock, SimpleRegression line) {
    double baseline = all.getFirst().y();
    for (int pass = 0; pass < 3; pass++) {
      double level = baseline;
      baseline =
          all.stream()
              .filter(low -> line.predict(low.x()) <= level)
              .mapToDouble(BlockMinimum::y)
              .average()
              .orElse(level);
    }
    int start = 0;
    while (start < clock.length * 0.9 && line.predict(clock[start]) < baseline) {
      start++;
    }
    // A later start is reported only if the gauge was nearly flat before it.
    double from = clock[start];
    List<BlockMinimum> before = all.stream().filter(low -> low.x() <= from).toList();
    return before.size() >= 2 && regression(before).getSlope() < 0.4 * line.getSlope() ? start : 0;
  }
}
