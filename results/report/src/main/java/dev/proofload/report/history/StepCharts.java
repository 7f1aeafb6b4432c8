package dev.proofload.report.history;

import dev.proofload.metrics.Outcomes;
import dev.proofload.report.Chart;
import dev.proofload.report.Chart.Line;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each step's latency and rate over time, aligned with the run's other series. */
public final class StepCharts {
  public static final int MAX_STEPS = 100;

  private record Series(
      DownsampledSeries p50,
      DownsampledSeries p99,
      DownsampledSeries max,
      DownsampledSeries succeeded,
      DownsampledSeries failed) {
    Series() {
      this(
          new DownsampledSeries(),
          new DownsampledSeries(),
          new DownsampledSeries(),
          new DownsampledSeries(),
          new DownsampledSeries());
    }

    void add(@Nullable Outcomes step, double perSecond) {
      if (step == null || step.latency().count() == 0) {
        List.of(p50, p99, max).forEach(series -> series.add(Double.NaN));
      } else {
        long[] at = step.latency().percentiles(50, 99);
        p50.add(at[0] / 1e6);
        p99.add(at[1] / 1e6);
        max.add(step.latency().max() / 1e6);
      }
      succeeded.add((step == null ? 0 : step.count() - step.failed()) * perSecond);
      failed.add((step == null ? 0 : step.failed()) * perSecond);
    }
  }

  private final Map<String, Series> steps = new HashMap<>();
  private long intervals;

  void add(Map<String, Outcomes> ended, double perSecond) {
    for (String name : ended.keySet()) {
      if (steps.size() < MAX_STEPS && !steps.containsKey(name)) {
        Series late = new Series();
        for (long i = 0; i < intervals; i++) {
          late.add(null, 1);
        }
        steps.put(name, late);
      }
    }
    steps.forEach((name, series) -> series.add(ended.get(name), perSecond));
    intervals++;
  }

  List<Chart> charts(String step, List<@Nullable Double> time, List<Chart.Mark> marks) {
    Series series = steps.get(step);
    if (series == null) {
      return List.of();
    }
    List<Line> latency =
        nonEmpty(
            line("p50", "teal", series.p50()),
            line("p99", "violet", series.p99()),
            line("max", "muted", series.max()));
    List<Line> rate =
        nonEmpty(
            line("succeeded", "teal", series.succeeded()), line("failed", "red", series.failed()));
    return Stream.of(
            new Chart("Latency", "ms", time, latency, marks),
            new Chart("Rate", "/s", time, rate, marks))
        .filter(chart -> !chart.lines().isEmpty())
        .toList();
  }

  private static List<Line> nonEmpty(Line... lines) {
    return Stream.of(lines)
        .filter(line -> line.y().stream().anyMatch(y -> y != null && y > 0))
        .toList();
  }

  private static Line line(String label, String color, DownsampledSeries series) {
    return new Line(
        label, color, label.equals("max"), series.points(DownsampledSeries.LOW_PRECISION));
  }
}
