package dev.proofload.report;

import dev.proofload.Interval;
import dev.proofload.Stage;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Samples;
import dev.proofload.figures.Window;
import dev.proofload.report.Chart.Line;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a run's entries, live or from disk, into charts. Its size does not grow with the run. */
public final class History implements Consumer<Entry> {
  /** The last whole second, with times in milliseconds; NaN for a time without samples. */
  record Latest(int users, double rate, double failing, double p50, double p95, double p99) {}

  private final Map<String, Thinned> series = new ConcurrentHashMap<>();
  private final Marks marks = new Marks();
  private final GaugeHistory probed = new GaugeHistory();
  private final StepHistory steps = new StepHistory();
  private final HeatMap heat = new HeatMap();
  private final Outcomes measured = new Outcomes();
  private final Seconds seconds = new Seconds(this::add);
  private double end;
  private long slowest;
  private double slowestAt;
  private volatile @Nullable Latest latest;

  @Override
  public synchronized void accept(Entry entry) {
    seconds.accept(entry);
    if (entry instanceof Outline outline) {
      marks.phase(end, outline);
    } else if (entry instanceof Interval interval) {
      interval.events().forEach(event -> marks.event(end, event));
    } else if (entry instanceof Entry.End last) {
      last.events().forEach(event -> marks.event(end, event));
    }
  }

  private void add(Seconds.Second second) {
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
    // The sliver that ends a phase is too short to tell a rate or a level from.
    boolean sliver = interval.start() > 0 && interval.seconds() < 0.5;
    double per = sliver ? Double.NaN : 1 / interval.seconds();
    Outcomes started = all.started();
    series("time").add(end);
    series("asked").add(interval.asked() * per);
    series("succeeded").add((started.count() - started.failed()) * per);
    series("failed").add((started.failed() + all.missed().count()) * per);
    series("users").add(sliver ? Double.NaN : interval.users());

    steps.add(all.steps(), per);

    Samples latency = total.latency();
    long[] at = latency.percentiles(50, 95, 99);
    double toMillis = latency.count() == 0 ? Double.NaN : 1e-6;
    series("p50").add(at[0] * toMillis);
    series("p95").add(at[1] * toMillis);
    series("p99").add(at[2] * toMillis);
    series("max").add(latency.max() * toMillis);
    if (!sliver) {
      latest =
          new Latest(
              interval.users(),
              total.count() * per,
              total.failed() * per,
              at[0] * toMillis,
              at[1] * toMillis,
              at[2] * toMillis);
    }

    Map<String, Double> gauges = interval.gauges();
    probed.add(gauges);
    double toPercent = sliver ? Double.NaN : 100;
    series("processors").add(gauges.getOrDefault(Interval.CPU, Double.NaN) * toPercent);
    series("event loops").add(gauges.getOrDefault(Interval.BUSY, Double.NaN) * toPercent);
    series("paused").add(gauges.getOrDefault(Interval.PAUSED, 0.0) * 1000);
    series("stalled by users").add(gauges.getOrDefault(Interval.STALLED, 0.0) * 1000);
    series("worst start lag").add(all.lag().max() / 1e6);
  }

  Optional<Latest> latest() {
    return Optional.ofNullable(latest);
  }

  /** The load and the latency over time. */
  List<Chart> load() {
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

  List<Chart> heatMap() {
    return heat.chart(marks.all());
  }

  /** Of the measured time, like the result's figures. */
  List<Chart> percentiles() {
    return PercentileCurve.of(measured);
  }

  /** One step's charts. All steps have the same times and marks, so a page needs those once. */
  List<Chart> step(String name, boolean withTimes) {
    return withTimes
        ? steps.charts(name, series("time").points(), marks.all())
        : steps.charts(name, List.of(), List.of());
  }

  Table events() {
    return marks.table();
  }

  /** A chart for each gauge of the probes. */
  List<Chart> target() {
    return probed.charts(series("time").points(), marks.all());
  }

  List<Chart> generator() {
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
  String caption() {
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
                Marks.clock(slowestAt));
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
        marks.all());
  }

  private Line line(String name, String color) {
    return new Line(name, color, false, series(name).points());
  }

  private Line dashed(String name) {
    return new Line(name, "muted", true, series(name).points());
  }

  private Thinned series(String name) {
    return series.computeIfAbsent(name, key -> new Thinned());
  }
}
