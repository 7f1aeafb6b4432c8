package dev.proofload.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A series of any length in bounded memory. Each stretch keeps its lowest and its highest value, in
 * the order in which they came, so a one-second spike or dip survives and no value is an average.
 * Series that are fed in step have their points in step.
 */
final class Thinned {
  static final int MOST_STRETCHES = 600;
  static final MathContext EXACT = new MathContext(7);
  static final MathContext BRIEF = new MathContext(4);

  /** Two values for each stretch, the earlier first. NaN stands for no value. */
  private final double[] kept = new double[2 * MOST_STRETCHES];

  private long added;
  private long width = 1;
  private int stretches;

  void add(double value) {
    if (added == MOST_STRETCHES * width) {
      for (int from = 0; from < kept.length; from += 4) {
        System.arraycopy(kept, from, kept, from / 2, 2);
        widen(from / 2, kept[from + 2]);
        widen(from / 2, kept[from + 3]);
      }
      stretches /= 2;
      width *= 2;
    }
    if (added++ == stretches * width) {
      stretches++;
      Arrays.fill(kept, 2 * stretches - 2, 2 * stretches, value);
    } else {
      widen(2 * stretches - 2, value);
    }
  }

  /** Adds a later value to the stretch whose pair begins at {@code at}. */
  private void widen(int at, double value) {
    double low = Math.min(kept[at], kept[at + 1]);
    double high = Math.max(kept[at], kept[at + 1]);
    if (value < low || value > high || Double.isNaN(low)) {
      kept[at] = value < low ? high : value > high ? low : value;
      kept[at + 1] = value;
    }
  }

  /** How many values each stretch stands for. */
  long width() {
    return width;
  }

  boolean everPositive() {
    return Arrays.stream(kept, 0, 2 * stretches).anyMatch(value -> value > 0);
  }

  /** Null where there is no value. */
  List<@Nullable Double> points() {
    return points(EXACT);
  }

  List<@Nullable Double> points(MathContext digits) {
    List<@Nullable Double> points = new ArrayList<>();
    for (int stretch = 0; stretch < stretches; stretch++) {
      for (int i = 0; i < Math.min(2, Math.min(width, added - stretch * width)); i++) {
        double value = kept[2 * stretch + i];
        points.add(Double.isFinite(value) ? rounded(value, digits) : null);
      }
    }
    return points;
  }

  static Double rounded(double value, MathContext digits) {
    return BigDecimal.valueOf(value).round(digits).doubleValue();
  }
}
