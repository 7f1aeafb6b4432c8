package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Low.deepestFall;
import static dev.proofload.analysis.soak.Low.highestStep;
import static dev.proofload.analysis.soak.Low.last;
import static dev.proofload.analysis.soak.Low.line;
import static dev.proofload.analysis.soak.Low.lows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * A rise of a gauge's floor that is still going on at the end. Every test counts samples and shares
 * of the run, never hours.
 *
 * @param start when it began, in seconds
 * @param level where its line stands at the end
 * @param certainty the slope over its standard error
 */
record Growth(double start, double end, double perSecond, double level, double certainty) {
  static final int FEWEST_SAMPLES = 20;

  /** The closing shares of the run that are tried, so that a late start is found too. */
  private static final double[] WINDOWS = {1, 0.75, 0.5, 0.33};

  /** Wide blocks see through a slow sawtooth, and narrow ones give more points. */
  private static final int[] BLOCKS = {5, 7, 12};

  /** A sawtooth that has dropped at all has done so in this closing share of the run. */
  private static final double LOOK_BACK = 0.67;

  private static final double CLOSING_BLOCK = 0.055;
  private static final double CERTAIN = 6;
  private static final int NARROW_BLOCKS = 30;
  private static final double EVEN_NARROW = 3.5;
  private static final double EVEN_WIDE = 10;

  /** The least rise that matters: an amount, and a share of the level that it began from. */
  record Least(double amount, double share) {
    double from(double level) {
      return Math.max(amount, share * Math.abs(level));
    }
  }

  /**
   * Looks for growth.
   *
   * @param clock what the gauge is to grow with: the time, or a module's running time
   */
  static Optional<Growth> in(Course course, double[] clock, Least least) {
    List<Growth> found = new ArrayList<>();
    for (double window : WINDOWS) {
      for (int blocks : BLOCKS) {
        if (course.size() >= FEWEST_SAMPLES && course.size() * window >= blocks) {
          in(course, clock, least, window, blocks).ifPresent(found::add);
        }
      }
    }
    return found.stream().max(Comparator.comparingDouble(Growth::certainty));
  }

  private static Optional<Growth> in(
      Course course, double[] clock, Least least, double window, int blocks) {
    List<Low> all = lows(clock, course.floor(), window / blocks);
    if (all.size() < blocks) {
      return Optional.empty();
    }
    List<Low> lows = last(all, blocks);
    SimpleRegression line = line(lows);
    double rise = lows.getLast().y() - lows.getFirst().y();
    double certainty = Math.min(line.getSlope() / line.getSlopeStdErr(), 1000) * Math.sqrt(window);
    List<Low> recent = last(all, Math.max(blocks, (int) Math.ceil(all.size() * LOOK_BACK) + 1));
    boolean grows =
        line.getSlope() > CERTAIN * line.getSlopeStdErr()
            && rise >= least.from(lows.getFirst().y())
            && rise >= 3 * deepestFall(recent)
            && rise >= 2.5 * highestStep(lows)
            && keepsPace(all, blocks)
            && !wanders(clock, course.floor(), window, lows)
            && !levelsOff(clock, course.floor(), line.getSlope());
    if (!grows) {
      return Optional.empty();
    }
    double[] time = course.time();
    int end = time.length - 1;
    int start = start(all, clock, line);
    double perSecond = line.getSlope() * (clock[end] - clock[start]) / (time[end] - time[start]);
    return Optional.of(
        new Growth(time[start], time[end], perSecond, line.predict(clock[end]), certainty));
  }

  /** Whether a rise is as steep at the end as before: a cache that fills up is not. */
  private static boolean keepsPace(List<Low> all, int blocks) {
    List<Low> lows = last(all, blocks);
    double early = line(lows.subList(0, blocks / 2 + 1)).getSlope();
    double late = line(last(lows, blocks / 2 + 1)).getSlope();
    double slope = line(lows).getSlope();
    SimpleRegression closing = line(last(lows, Math.max(2, blocks / 4)));
    double noise = Math.sqrt(line(lows).getMeanSquareError() / closing.getXSumSquares());
    List<Low> before = last(all.subList(0, all.size() - blocks + 1), blocks);
    boolean slowing = before.size() > 2 && line(before).getSlope() > 1.4 * slope;
    return early >= 0.4 * slope
        && late >= (slowing ? 0.85 : 0.7) * early
        && closing.getSlope() + Math.min(noise, 0.3 * slope) >= 0.7 * slope;
  }

  /**
   * Whether a random walk could have risen so. A walk looks like a line more often than scatter
   * does, so the rise is held against the unevenness of its own steps, narrow or wide.
   */
  private static boolean wanders(double[] clock, double[] floor, double window, List<Low> wide) {
    return evenness(wide) < EVEN_WIDE
        && evenness(last(lows(clock, floor, window / NARROW_BLOCKS), NARROW_BLOCKS)) < EVEN_NARROW;
  }

  /** The whole rise, in deviations of a walk with steps as uneven as these. */
  private static double evenness(List<Low> lows) {
    double length = lows.getLast().x() - lows.getFirst().x();
    double slope = (lows.getLast().y() - lows.getFirst().y()) / length;
    double squares = 0;
    for (int i = 1; i < lows.size(); i++) {
      double step = lows.get(i).x() - lows.get(i - 1).x();
      squares += Math.pow(lows.get(i).y() - lows.get(i - 1).y() - slope * step, 2);
    }
    return slope * length / Math.sqrt(squares * (lows.size() - 1) / Math.max(1, lows.size() - 2));
  }

  /** Whether the very end is flat, which wide blocks would not show. */
  private static boolean levelsOff(double[] clock, double[] floor, double slope) {
    List<Low> closing = last(lows(clock, floor, CLOSING_BLOCK), 3);
    var range = closing.stream().mapToDouble(Low::y).summaryStatistics();
    double expected = slope * 2 * CLOSING_BLOCK * (clock[clock.length - 1] - clock[0]);
    return range.getMax() - range.getMin() < 0.35 * expected;
  }

  /** Where the line, drawn back, meets the level that the gauge had before it. */
  private static int start(List<Low> all, double[] clock, SimpleRegression line) {
    double resting = all.getFirst().y();
    for (int pass = 0; pass < 3; pass++) {
      double level = resting;
      resting =
          all.stream()
              .filter(low -> line.predict(low.x()) <= level)
              .mapToDouble(Low::y)
              .average()
              .orElse(level);
    }
    int start = 0;
    while (start < clock.length * 0.9 && line.predict(clock[start]) < resting) {
      start++;
    }
    // A later start is claimed only if the gauge was seen at rest before it.
    double from = clock[start];
    List<Low> before = all.stream().filter(low -> low.x() <= from).toList();
    return before.size() >= 2 && line(before).getSlope() < 0.4 * line.getSlope() ? start : 0;
  }
}
