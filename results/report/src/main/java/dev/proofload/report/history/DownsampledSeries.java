package dev.proofload.report.history;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time series of any length in bounded memory. Each bucket keeps its lowest and highest value in
 * their original order, so a one-second spike or dip survives and no value is an average. Series
 * that get the same number of values have aligned points.
 */
final class DownsampledSeries {
  static final int MAX_BUCKETS = 600;
  static final MathContext FULL_PRECISION = new MathContext(7);
  static final MathContext LOW_PRECISION = new MathContext(4);

  /** Two values for each bucket, the earlier first. NaN stands for no value. */
  private final double[] extremes = new double[2 * MAX_BUCKETS];

  private long added;
  private long width = 1;
  private int buckets;

  void add(double value) {
    if (added == MAX_BUCKETS * width) {
      for (int from = 0; from < extremes.length; from += 4) {
        System.arraycopy(extremes, from, extremes, from / 2, 2);
        addToBucket(from / 2, extremes[from + 2]);
        addToBucket(from / 2, extremes[from + 3]);
      }
      buckets /= 2;
      width *= 2;
    }
    if (added++ == buckets * width) {
      buckets++;
      Arrays.fill(extremes, 2 * buckets - 2, 2 * buckets, value);
    } else {
      addToBucket(2 * buckets - 2, value);
    }
  }

  /** Adds a later value to the bucket whose pair begins at {@code at}. */
  private void addToBucket(int at, double value) {
    double low = Math.min(extremes[at], extremes[at + 1]);
    double high = Math.max(extremes[at], extremes[at + 1]);
    if (value < low || value > high || Double.isNaN(low)) {
      extremes[at] = value < low ? high : value > high ? low : value;
      extremes[at + 1] = value;
    }
  }

  /** How many values each bucket covers. */
  long width() {
    return width;
  }

  boolean everPositive() {
    return Arrays.stream(extremes, 0, 2 * buckets).anyMatch(value -> value > 0);
  }

  /** Null where there is no value. */
  List<@Nullable Double> points() {
    return points(FULL_PRECISION);
  }

  List<@Nullable Double> points(MathContext digits) {
    List<@Nullable Double> points = new ArrayList<>();
    for (int bucket = 0; bucket < buckets; bucket++) {
      for (int i = 0; i < Math.min(2, Math.min(width, added - bucket * width)); i++) {
        double value = extremes[2 * bucket + i];
        points.add(Double.isFinite(value) ? rounded(value, digits) : null);
      }
    }
    return points;
  }

  static Double rounded(double value, MathContext digits) {
    return BigDecimal.valueOf(value).round(digits).doubleValue();
  }
}
