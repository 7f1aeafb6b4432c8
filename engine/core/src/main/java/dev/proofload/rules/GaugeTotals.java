package dev.proofload.rules;

import dev.proofload.Result;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Interval;
import dev.proofload.text.Numbers;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Summary statistics of each probe's gauges. */
final class GaugeTotals {
  private static final class GaugeSeries {
    final DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    final GaugeKey key;
    final double first;
    double last;
    double lastAt;
    double longestGap;
    @Nullable Double limit;

    GaugeSeries(GaugeKey key, double first) {
      this.key = key;
      this.first = first;
    }

    Result.Gauge result() {
      return new Result.Gauge(
          key.probe(),
          key.name(),
          first,
          all.getMin(),
          all.getAverage(),
          all.getMax(),
          last,
          limit);
    }
  }

  private final Map<String, GaugeSeries> series = new TreeMap<>();

  private final Map<String, Double> firstSeenAt = new TreeMap<>();
  private double seconds;

  void add(Interval interval) {
    Map<String, Double> gauges = interval.gauges();
    seconds += interval.measured();
    gauges.forEach(
        (name, value) ->
            GaugeKey.parse(name)
                .ifPresent(
                    key -> {
                      GaugeSeries gauge =
                          series.computeIfAbsent(name, k -> new GaugeSeries(key, value));
                      // A gauge may appear late, but its probe must not have been silent until
                      // then.
                      double gap =
                          gauge.all.getCount() > 0
                              ? seconds - gauge.lastAt
                              : firstSeenAt.computeIfAbsent(key.probe(), probe -> seconds);
                      gauge.longestGap = Math.max(gauge.longestGap, gap);
                      gauge.lastAt = seconds;
                      gauge.all.accept(value);
                      gauge.last = value;
                      gauge.limit = gauges.get(key.limitKey());
                    }));
  }

  /** For each gauge that a rule names, its worst value. A metric's name covers all its series. */
  List<MetricValue> read(Rule rule, String name) {
    return series.values().stream()
        .filter(gauge -> gauge.key.name().split("[{/]", 2)[0].equals(name))
        .filter(gauge -> rule.step().isEmpty() || rule.step().equals(gauge.key.probe()))
        .map(gauge -> read(rule, gauge))
        .toList();
  }

  private MetricValue read(Rule rule, GaugeSeries gauge) {
    double worst = rule.isUpperLimit() ? gauge.all.getMax() : gauge.all.getMin();
    String subject = gauge.key.name() + " of " + gauge.key.probe();
    double unseen = Math.max(gauge.longestGap - 1, seconds - gauge.lastAt);
    if (rule.holdsFor(worst) && unseen >= Math.max(2, seconds / 10)) {
      return new MetricValue.Missing(
          "%s was not read for %s".formatted(subject, Numbers.millis(unseen * 1000)));
    }
    return MetricValue.Measured.ofTarget(
        worst,
        "%s was %s at its %s"
            .formatted(
                subject, gauge.key.format(worst), rule.isUpperLimit() ? "highest" : "lowest"));
  }

  List<Result.Gauge> results() {
    return series.values().stream().map(GaugeSeries::result).toList();
  }
}
