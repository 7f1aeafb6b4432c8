package dev.proofload.report.history;

import dev.proofload.Stage;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import dev.proofload.report.Chart;
import dev.proofload.report.Chart.Line;
import dev.proofload.report.Table;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a run's entries, live or from disk, into charts. Its size does not grow with the run. */
public final class RunCharts implements Consumer<HistoryEntry> {
  /** The last whole second, with times in milliseconds; NaN for a time without samples. */
  public record LastSecond(
      int users, double rate, double failing, double p50, double p95, double p99) {}

  private final Map<String, DownsampledSeries> series = new ConcurrentHashMap<>();
  private final ChartAnnotations annotations = new ChartAnnotations();
  private final GaugeCharts gaugeCharts = new GaugeCharts();
  private final StepCharts steps = new StepCharts();
  private final HeatMap heat = new HeatMap();
  private final Outcomes measured = new Outcomes();
  private final IntervalSequencer seconds = new IntervalSequencer(this::add);
  private double end;
  private long slowest;
  private double slowestAt;
  private volatile @Nullable LastSecond latest;

  @Override
  public synchronized void accept(HistoryEntry entry) {
    seconds.accept(entry);
    if (entry instanceof PhaseOutline outline) {
      annotations.phase(end, outline);
    } else if (entry instanceof Interval interval) {
      interval.events().forEach(event -> annotations.event(end, event));
    } else if (entry instanceof HistoryEntry.End last) {
      last.events().forEach(event -> annotations.event(end, event));
    }
  }

  private void add(IntervalSequencer.TimedInterval second) {
    Interval interval = second.interval();
    Map<String, Window> windows = interval.windows();
    Window all = interval.merged();
    Outcomes total = all.total();
    windows.forEach(
        (name, window) -> {
          if (!name.equals(Stage.WARMUP)) {
            measured.add(windows.size() == 1 ? total : window.total());
          }
        });
    double before = end;
    end = second.to();
    Samples latency = total.latency();
    heat.add(end, latency);
    if (latency.max() > slowest) {
      slowest = latency.max();
      slowestAt = end;
    }
    if (end > before) {
      addPoints(interval, all, total);
    }
  }

  private void addPoints(Interval interval, Window all, Outcomes total) {
    // The last interval of a phase can be too short to give a meaningful rate or level.
    boolean partialInterval = interval.start() > 0 && interval.seconds() < 0.5;
    double per = partialInterval ? Double.NaN : 1 / interval.seconds();
    Outcomes started = all.started();
    series("time").add(end);
    series("asked").add(interval.asked() * per);
    series("succeeded").add((started.count() - started.failed()) * per);
    series("failed").add((started.failed() + all.missed().count()) * per);
    series("users").add(partialInterval ? Double.NaN : interval.users());

    steps.add(all.steps(), per);

    Samples latency = total.latency();
    long[] at = latency.percentiles(50, 95, 99);
    double toMillis = latency.count() == 0 ? Double.NaN : 1e-6;
    series("p50").add(at[0] * toMillis);
    series("p95").add(at[1] * toMillis);
    series("p99").add(at[2] * toMillis);
    series("max").add(latency.max() * toMillis);
    if (!partialInterval) {
      latest =
          new LastSecond(
              interval.users(),
              total.count() * per,
              total.failed() * per,
              at[0] * toMillis,
              at[1] * toMillis,
              at[2] * toMillis);
    }

    Map<String, Double> gauges = interval.gauges();
    gaugeCharts.add(gauges);
    double toPercent = partialInterval ? Double.NaN : 100;
    series("processors").add(gauges.getOrDefault(Interval.CPU, Double.NaN) * toPercent);
    series("event loops").add(gauges.getOrDefault(Interval.BUSY, Double.NaN) * toPercent);
    series("paused").add(gauges.getOrDefault(Interval.PAUSED, 0.0) * 1000);
    series("stalled by users").add(gauges.getOrDefault(Interval.STALLED, 0.0) * 1000);
    series("worst start lag").add(all.lag().max() / 1e6);
  }

  public Optional<LastSecond> latest() {
    return Optional.ofNullable(latest);
  }

  /** The load and the latency over time. */
  public List<Chart> loadCharts() {
    return charts(
        chart(
            "Iterations", "/s", line("succeeded", "teal"), line("failed", "red"), dashed("asked")),
        chart("Users at work", "", line("users", "blue")),
        chart(
            "Latency",
            "ms",
            line("p50", "teal"),
            line("p95", "blue"),
            line("p99", "violet"),
            dashed("max")));
  }

  public List<Chart> heatMap() {
    return heat.chart(annotations.all());
  }

  /** Covers only the measured time, like the result's metrics. */
  public List<Chart> percentiles() {
    return PercentileCurve.of(measured);
  }

  /** One step's charts. All steps have the same times and marks, so a page needs those once. */
  public List<Chart> stepCharts(String name, boolean withTimes) {
    return withTimes
        ? steps.charts(name, series("time").points(), annotations.all())
        : steps.charts(name, List.of(), List.of());
  }

  public Table events() {
    return annotations.table();
  }

  /** A chart for each gauge of the probes. */
  public List<Chart> targetCharts() {
    return gaugeCharts.charts(series("time").points(), annotations.all());
  }

  public List<Chart> generatorCharts() {
    return charts(
        chart("Busy", "%", line("processors", "blue"), line("event loops", "teal")),
        chart(
            "Its own delays",
            "ms",
            line("worst start lag", "blue"),
            line("paused", "violet"),
            line("stalled by users", "red")));
  }

  /** What a reader must know to read the charts. */
  public String caption() {
    long width = series("time").width();
    String points =
        width <= 2
            ? "Each point is one second."
            : "Each stretch of %s seconds shows its lowest and its highest second."
                .formatted(Numbers.count(width));
    return slowest == 0
        ? points
        : "%s The slowest step%s took %s and ended at %s."
            .formatted(
                points,
                slowest > measured.latency().max() ? ", in the warm-up," : "",
                Numbers.millis(slowest / 1e6),
                ChartAnnotations.formatTime(slowestAt));
  }

  private static List<Chart> charts(Chart... charts) {
    return Stream.of(charts).filter(chart -> !chart.lines().isEmpty()).toList();
  }

  private Chart chart(String title, String unit, Line... lines) {
    return new Chart(
        title,
        unit,
        series("time").points(),
        Stream.of(lines).filter(line -> series(line.label()).everPositive()).toList(),
        annotations.all());
  }

  private Line line(String name, String color) {
    return new Line(name, color, false, series(name).points());
  }

  private Line dashed(String name) {
    return new Line(name, "muted", true, series(name).points());
  }

  private DownsampledSeries series(String name) {
    return series.computeIfAbsent(name, key -> new DownsampledSeries());
  }
}
