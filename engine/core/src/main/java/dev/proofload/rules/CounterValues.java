package dev.proofload.rules;

import dev.proofload.metrics.Window;
import dev.proofload.rules.MetricValue.Missing;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.spi.ProtocolMetrics;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a rule on a counter, on a ratio of two, or on a probe's gauge. */
final class CounterValues {
  private CounterValues() {}

  static List<MetricValue> of(Rule rule, Metric.Counter metric, Totals totals) {
    Window window = totals.window(rule.stage());
    Map<String, Long> counters = window.counters();
    if (metric.per().isEmpty()
        && (!rule.step().isEmpty() || !counters.containsKey(metric.name()))) {
      List<MetricValue> gauges = totals.probeGauges(rule.stage()).read(rule, metric.name());
      if (!gauges.isEmpty()) {
        return gauges;
      } else if (!rule.step().isEmpty()) {
        return List.of(
            new Missing("the probe %s never gave '%s'".formatted(rule.step(), metric.name())));
      }
    }
    if (window.seconds() <= 0 && counters.isEmpty()) {
      return List.of(new Missing("nothing was measured"));
    }
    Set<String> known = totals.window("").counters().keySet();
    for (String name : List.of(metric.name(), metric.per())) {
      if (!name.isEmpty()
          && !known.contains(name)
          && ProtocolMetrics.all().noneMatch(protocol -> protocol.hasCounter(name))) {
        return List.of(
            new Missing(
                "nothing counted '%s', and no probe gave it (the counters: %s; count 0 to make one known)"
                    .formatted(name, Text.list(known))));
      }
    }
    return List.of(read(metric, counters));
  }

  private static MetricValue read(Metric.Counter metric, Map<String, Long> counters) {
    long amount = counters.getOrDefault(metric.name(), 0L);
    if (metric.per().isEmpty()) {
      return value((double) amount, metric.name() + " was " + Numbers.count(amount));
    }
    long per = counters.getOrDefault(metric.per(), 0L);
    if (per == 0) {
      return new Missing(metric.per() + " was 0, so there is no ratio");
    }
    double ratio = (double) amount / per;
    return value(
        ratio,
        "%s / %s was %s (%s / %s)"
            .formatted(
                metric.name(),
                metric.per(),
                Numbers.format(ratio),
                Numbers.count(amount),
                Numbers.count(per)));
  }

  private static MetricValue value(double actual, String sentence) {
    return new MetricValue.Measured(actual, Double.NaN, actual, sentence);
  }
}
