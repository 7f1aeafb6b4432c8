package dev.proofload.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One value for each round. */
record RoundValues(List<Double> values) {
  static <T> RoundValues of(List<T> rounds, ToDoubleFunction<T> value) {
    return new RoundValues(rounds.stream().map(value::applyAsDouble).toList());
  }

  /** Round by round, so that the machine's drift cancels. A single value serves every round. */
  RoundValues dividedBy(RoundValues other) {
    return new RoundValues(
        IntStream.range(0, Math.max(values.size(), other.values.size()))
            .mapToObj(round -> valueAt(round) / other.valueAt(round))
            .toList());
  }

  private double valueAt(int round) {
    return values.get(round % values.size());
  }

  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** The median in bold with its unit, and then the range. */
  String format(int decimals, String unit) {
    String number = "%,." + decimals + "f";
    String median = String.format(Locale.ROOT, "**" + number + "%s**", median(), unit);
    var all = values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
    String range = " (" + number + " to " + number + ")";
    return values.size() == 1
        ? median
        : median + String.format(Locale.ROOT, range, all.getMin(), all.getMax());
  }
}
