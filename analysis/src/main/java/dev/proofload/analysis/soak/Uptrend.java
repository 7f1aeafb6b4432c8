package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Low.deepestFall;
import static dev.proofload.analysis.soak.Low.highestStep;
import static dev.proofload.analysis.soak.Low.last;
import static dev.proofload.analysis.soak.Low.line;
import static dev.proofload.analysis.soak.Low.lows;

import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * A floor that has risen and was not seen to level off. It asks for less than {@link Growth} does:
 * the rise may be small, uneven or in steps.
 *
 * @param pace the slope of its second half over that of its first
 */
record Uptrend(Growth growth, double rise, double pace) {
  /** The closing shares of the run that are tried, so that a late start is found too. */
  private static final double[] WINDOWS = {1, 0.5, 0.3};

  private static final int[] BLOCKS = {12, 6};
  private static final double SIGNIFICANT = 4;

  /** A slope under this share of the whole rise's is level. */
  private static final double LEVEL = 0.35;

  /** The blocks in which a plateau is looked for, and the fewest that make one. */
  private static final int NARROW_BLOCKS = 20;

  private static final int SHORTEST_PLATEAU = 3;

  /** Looks at a gauge against a clock: the time, or a module's running time. */
  static Optional<Uptrend> in(Course course, double[] clock) {
    for (double window : WINDOWS) {
      for (int blocks : BLOCKS) {
        List<Low> all = lows(clock, course.floor(), window / blocks);
        List<Low> lows = last(all, blocks);
        if (lows.size() >= BLOCKS[BLOCKS.length - 1] && rises(lows, all)) {
          SimpleRegression line = line(lows);
          return levelsOff(lows, line) || levelsOff(narrow(course, clock, window), line)
              ? Optional.empty()
              : Optional.of(of(course, clock, lows));
        }
      }
    }
    return Optional.empty();
  }

  /** Whether it is large enough for a leak, and is not slowing as a cache does. */
  boolean isLeak(Growth.Least least) {
    return rise >= least.from(growth.level() - rise) && pace >= 0.7;
  }

  private static List<Low> narrow(Course course, double[] clock, double window) {
    return last(lows(clock, course.floor(), window / NARROW_BLOCKS), NARROW_BLOCKS);
  }

  /** One step is no trend, and neither is a rise that earlier falls come near. */
  private static boolean rises(List<Low> lows, List<Low> all) {
    SimpleRegression line = line(lows);
    double rise = lows.getLast().y() - lows.getFirst().y();
    return line.getSlope() > SIGNIFICANT * line.getSlopeStdErr()
        && rise >= 2.5 * deepestFall(all)
        && rise >= 1.5 * highestStep(lows);
  }

  /** Whether it ends on a plateau that is longer than any pause on the way up. */
  private static boolean levelsOff(List<Low> lows, SimpleRegression whole) {
    double level = LEVEL * whole.getSlope();
    for (int size = SHORTEST_PLATEAU; size < lows.size(); size++) {
      SimpleRegression closing = line(last(lows, size));
      if (closing.getSlope() + 2 * closing.getSlopeStdErr() < level
          && !paused(lows, Math.max(SHORTEST_PLATEAU, size * 2 / 3), level)) {
        return true;
      }
    }
    return false;
  }

  private static boolean paused(List<Low> lows, int size, double level) {
    double bottom = lows.getFirst().y();
    double margin = 0.15 * (lows.getLast().y() - bottom);
    for (int i = 0; i + size <= lows.size(); i++) {
      List<Low> part = lows.subList(i, i + size);
      if (part.getFirst().y() > bottom + margin
          && part.getLast().y() < lows.getLast().y() - margin
          && line(part).getSlope() < level) {
        return true;
      }
    }
    return false;
  }

  private static Uptrend of(Course course, double[] clock, List<Low> lows) {
    SimpleRegression line = line(lows);
    double[] time = course.time();
    int end = time.length - 1;
    int start = 0;
    while (clock[start] < 2 * lows.getFirst().x() - lows.get(1).x()) {
      start++;
    }
    double perSecond = line.getSlope() * (clock[end] - clock[start]) / (time[end] - time[start]);
    int half = lows.size() / 2 + 1;
    return new Uptrend(
        new Growth(
            time[start],
            time[end],
            perSecond,
            line.predict(clock[end]),
            line.getSlope() / line.getSlopeStdErr()),
        lows.getLast().y() - lows.getFirst().y(),
        line(last(lows, half)).getSlope() / Math.abs(line(lows.subList(0, half)).getSlope()));
  }
}
