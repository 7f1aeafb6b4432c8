package dev.proofload.analysis.soak;

import java.util.ArrayList;
import java.util.List;
import org.hipparchus.stat.regression.SimpleRegression;

/** The lowest point of a block of samples, and where it lies on the clock. */
record Low(double x, double y) {
  /** The lowest points of blocks that each take a share of the clock, counted back from its end. */
  static List<Low> lows(double[] clock, double[] values, double share) {
    double end = clock[clock.length - 1];
    double width = (end - clock[0]) * share;
    int count = (int) (1 / share + 1e-6);
    Low[] lows = new Low[count];
    for (int i = 0; i < clock.length && width > 0; i++) {
      int block = (int) ((end - clock[i]) / width * (1 - 1e-9));
      if (block < count && (lows[block] == null || values[i] < lows[block].y())) {
        lows[block] = new Low(clock[i], values[i]);
      }
    }
    List<Low> found = new ArrayList<>();
    for (Low low : lows) {
      if (low != null) {
        found.addFirst(low);
      }
    }
    return found;
  }

  static double deepestFall(List<Low> lows) {
    double peak = Double.NEGATIVE_INFINITY;
    double fall = 0;
    for (Low low : lows) {
      peak = Math.max(peak, low.y());
      fall = Math.max(fall, peak - low.y());
    }
    return fall;
  }

  static double highestStep(List<Low> lows) {
    double step = 0;
    for (int i = 1; i < lows.size(); i++) {
      step = Math.max(step, lows.get(i).y() - lows.get(i - 1).y());
    }
    return step;
  }

  static SimpleRegression line(List<Low> lows) {
    SimpleRegression line = new SimpleRegression();
    lows.forEach(low -> line.addData(low.x(), low.y()));
    return line;
  }

  static List<Low> last(List<Low> lows, int count) {
    return lows.subList(Math.max(0, lows.size() - count), lows.size());
  }
}
