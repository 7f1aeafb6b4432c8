package dev.proofload.analysis.soak;

import java.util.ArrayList;
import java.util.List;
import org.hipparchus.stat.regression.SimpleRegression;

/** The minimum {@code y} of a block of samples, and its time {@code x}. */
record BlockMinimum(double x, double y) {
  /**
   * Splits the clock into blocks that each span {@code share} of it, aligned to its end, and
   * returns their minima in time order.
   */
  static List<BlockMinimum> perBlock(double[] clock, double[] values, double share) {
    double end = clock[clock.length - 1];
    double width = (end - clock[0]) * share;
    int count = (int) (1 / share + 1e-6);
    BlockMinimum[] minima = new BlockMinimum[count];
    for (int i = 0; i < clock.length && width > 0; i++) {
      int block = (int) ((end - clock[i]) / width * (1 - 1e-9));
      if (block < count && (minima[block] == null || values[i] < minima[block].y())) {
        minima[block] = new BlockMinimum(clock[i], values[i]);
      }
    }
    List<BlockMinimum> found = new ArrayList<>();
    for (BlockMinimum minimum : minima) {
      if (minimum != null) {
        found.addFirst(minimum);
      }
    }
    return found;
  }

  static double deepestFall(List<BlockMinimum> minima) {
    double peak = Double.NEGATIVE_INFINITY;
    double fall = 0;
    for (BlockMinimum minimum : minima) {
      peak = Math.max(peak, minimum.y());
      fall = Math.max(fall, peak - minimum.y());
    }
    return fall;
  }

  static double largestRise(List<BlockMinimum> minima) {
    double step = 0;
    for (int i = 1; i < minima.size(); i++) {
      step = Math.max(step, minima.get(i).y() - minima.get(i - 1).y());
    }
    return step;
  }

  static SimpleRegression regression(List<BlockMinimum> minima) {
    SimpleRegression line = new SimpleRegression();
    minima.forEach(minimum -> line.addData(minimum.x(), minimum.y()));
    return line;
  }

  static List<BlockMinimum> last(List<BlockMinimum> minima, int count) {
    return minima.subList(Math.max(0, minima.size() - count), minima.size());
  }
}
