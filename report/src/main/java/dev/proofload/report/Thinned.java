package dev.proofload.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

  /** NaN stands for no value. */
  private record Stretch(long length, double earlier, double later) {
    Stretch then(Stretch next) {
      double[] values = {earlier, later, next.earlier, next.later};
      int low = 0;
      int high = 0;
      for (int i = 1; i < values.length; i++) {
        low = values[i] < values[low] || Double.isNaN(values[low]) ? i : low;
        high = values[i] > values[high] || Double.isNaN(values[high]) ? i : high;
      }
      return new Stretch(
          length + next.length, values[Math.min(low, high)], values[Math.max(low, high)]);
    }
  }

  private final List<Stretch> stretches = new ArrayList<>();
  private long width = 1;

  void add(double value) {
    Stretch next = new Stretch(1, value, value);
    if (!stretches.isEmpty() && stretches.getLast().length() < width) {
      next = stretches.removeLast().then(next);
    } else if (stretches.size() == MOST_STRETCHES) {
      for (int i = 0; i < MOST_STRETCHES / 2; i++) {
        stretches.set(i, stretches.get(2 * i).then(stretches.get(2 * i + 1)));
      }
      stretches.subList(MOST_STRETCHES / 2, MOST_STRETCHES).clear();
      width *= 2;
    }
    stretches.add(next);
  }

  /** How many values each stretch stands for. */
  long width() {
    return width;
  }

  boolean everPositive() {
    return stretches.stream().anyMatch(s -> s.earlier() > 0 || s.later() > 0);
  }

  /** Null where there is no value. */
  List<@Nullable Double> points() {
    return points(EXACT);
  }

  List<@Nullable Double> points(MathContext digits) {
    List<@Nullable Double> points = new ArrayList<>();
    stretches.stream()
        .flatMap(s -> Stream.of(s.earlier(), s.later()).limit(s.length()))
        .forEach(value -> points.add(Double.isFinite(value) ? rounded(value, digits) : null));
    return points;
  }

  static Double rounded(double value, MathContext digits) {
    return BigDecimal.valueOf(value).round(digits).doubleValue();
  }
}
