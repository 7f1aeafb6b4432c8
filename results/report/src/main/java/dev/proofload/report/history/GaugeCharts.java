package dev.proofload.report.history;

import dev.proofload.metrics.GaugeKey;
import dev.proofload.report.Chart;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The probes' gauges over time, aligned with the run's other series. */
final class GaugeCharts {
  private static final int MAX_CHARTS = 60;

  private final Map<String, DownsampledSeries> series = new TreeMap<>();
  private long intervals;

  void add(Map<String, Double> gauges) {
    for (String key : gauges.keySet()) {
      if (series.size() < MAX_CHARTS
          && !series.containsKey(key)
          && GaugeKey.parse(key).isPresent()) {
        DownsampledSeries late = new DownsampledSeries();
        for (long i = 0; i < intervals; i++) {
          late.add(Double.NaN);
        }
        series.put(key, late);
      }
    }
    series.forEach((key, values) -> values.add(gauges.getOrDefault(key, Double.NaN)));
    intervals++;
  }

  List<Chart> charts(List<@Nullable Double> time, List<Chart.Mark> marks) {
    return series.entrySet().stream()
        .map(
            entry -> {
              GaugeKey key = GaugeKey.parse(entry.getKey()).orElseThrow();
              var line = new Chart.Line(key.label(), "blue", false, entry.getValue().points());
              return new Chart(
                  key.probe() + ": " + key.label(), key.unit(), time, List.of(line), marks);
            })
        .toList();
  }
}
