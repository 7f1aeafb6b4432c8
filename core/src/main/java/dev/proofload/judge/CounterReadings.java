package dev.proofload.judge;

import dev.proofload.Rule;
import dev.proofload.Rule.Figure;
import dev.proofload.figures.Window;
import dev.proofload.judge.Reading.Missing;
import dev.proofload.spi.ProtocolMetrics;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a rule on a counter, on a ratio of two, or on a probe's gauge. */
final class CounterReadings {
  private CounterReadings() {}

  static List<Reading> of(Rule rule, Figure.Counter figure, Totals totals) {
    Window window = totals.window(rule.stage());
    Map<String, Long> counters = window.counters();
    if (figure.per().isEmpty()
        && (!rule.step().isEmpty() || !counters.containsKey(figure.name()))) {
      List<Reading> gauges = totals.probed(rule.stage()).read(rule, figure.name());
      if (!gauges.isEmpty()) {
        return gauges;
      } else if (!rule.step().isEmpty()) {
        return List.of(
            new Missing("the probe %s never gave '%s'".formatted(rule.step(), figure.name())));
      }
    }
    if (window.seconds() <= 0 && counters.isEmpty()) {
      return List.of(new Missing("nothing was measured"));
    }
    Set<String> known = totals.window("").counters().keySet();
    for (String name : List.of(figure.name(), figure.per())) {
      if (!name.isEmpty()
          && !known.contains(name)
          && ProtocolMetrics.all().noneMatch(protocol -> protocol.hasCounter(name))) {
        return List.of(
            new Missing(
                "nothing counted '%s', and no probe gave it (the counters: %s; count 0 to make one known)"
                    .formatted(name, Text.list(known))));
      }
    }
    return List.of(read(figure, counters));
  }

  private static Reading read(Figure.Counter figure, Map<String, Long> counters) {
    long amount = counters.getOrDefault(figure.name(), 0L);
    if (figure.per().isEmpty()) {
      return value((double) amount, figure.name() + " was " + Numbers.count(amount));
    }
    long per = counters.getOrDefault(figure.per(), 0L);
    if (per == 0) {
      return new Missing(figure.per() + " was 0, so there is no ratio");
    }
    double ratio = (double) amount / per;
    return value(
        ratio,
        "%s / %s was %s (%s / %s)"
            .formatted(
                figure.name(),
                figure.per(),
                Numbers.figure(ratio),
                Numbers.count(amount),
                Numbers.count(per)));
  }

  private static Reading value(double actual, String sentence) {
    return new Reading.Value(actual, Double.NaN, actual, sentence);
  }
}
