package dev.proofload.report;

import dev.proofload.Interval;
import dev.proofload.Stage;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Samples;
import dev.proofload.figures.Window;
import dev.proofload.report.Chart.Line;
import dev.proofload.report.Chart.Mark;
import dev.proofload.text.Text;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns a run's entries, live or from disk, into charts. Its size does not grow with the run. */
public final class History implements Consumer<Entry> {
  private static final int MOST_MARKS = 200;

  private final Map<String, Thinned> series = new HashMap<>();
  private final Set<Mark> marks = new LinkedHashSet<>();
  private final GaugeHistory probed = new GaugeHistory();
  private double phaseStart;
  private double end;
  private int phases;

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Outline outline) {
      phaseStart = end;
      phases++;
      outline.scenarios().forEach(this::mark);
    } else if (entry instanceof Interval interval) {
      add(interval);
    }
  }

  private void mark(Outline.Part part) {
    double from = phaseStart + part.warmup();
    if (part.warmup() > 0) {
      mark(new Mark(Stage.WARMUP, phaseStart, from, true));
    }
    String label = phases > 1 ? "phase " + phases : "";
    for (Outline.Span stage : part.stages()) {
      String name = Text.plain(label + " " + stage.name()).strip();
      mark(new Mark(name, from, from + stage.seconds(), false));
      from += stage.seconds();
      label = "";
    }
  }

  private void mark(Mark mark) {
    if (marks.size() < MOST_MARKS) {
      marks.add(mark);
    }
  }

  private void add(Interval interval) {
    double before = end;
    end = phaseStart + interval.start() + interval.seconds();
    if (end <= before) {
      return;
    }
    // The sliver that ends a phase is too short to tell a rate or a level from.
    boolean sliver = interval.start() > 0 && interval.seconds() < 0.5;
    double per = sliver ? Double.NaN : 1 / interval.seconds();
    Window all = interval.all();
    Outcomes iterations = all.iterations();
    series("time").add(end);
    series("asked").add(interval.asked() * per);
    series("succeeded").add((iterations.count() - iterations.failed()) * per);
    series("failed").add(iterations.failed() * per);
    series("users").add(sliver ? Double.NaN : interval.users());

    Samples latency = all.total().latency();
    long[] at = latency.percentiles(50, 95, 99);
    double toMillis = latency.count() == 0 ? Double.NaN : 1e-6;
    series("p50").add(at[0] * toMillis);
    series("p95").add(at[1] * toMillis);
    series("p99").add(at[2] * toMillis);
    series("max").add(latency.max() * toMillis);

    Map<String, Double> gauges = interval.gauges();
    probed.add(gauges);
    double toPercent = sliver ? Double.NaN : 100;
    series("processors").add(gauges.getOrDefault(Interval.CPU, Double.NaN) * toPercent);
    series("event loops").add(gauges.getOrDefault(Interval.BUSY, Double.NaN) * toPercent);
    series("paused").add(gauges.getOrDefault(Interval.PAUSED, 0.0) * 1000);
    series("stalled by users").add(gauges.getOrDefault(Interval.STALLED, 0.0) * 1000);
    series("worst start lag").add(all.lag().max() / 1e6);
  }

  List<Chart> load() {
    return charts(
        chart(
            "Latency",
            "ms",
            line("p50", "teal"),
            line("p95", "blue"),
            line("p99", "violet"),
            dashed("max")),
        chart(
            "Iterations", "/s", line("succeeded", "teal"), line("failed", "red"), dashed("asked")),
        chart("Users at work", "", line("users", "blue")));
  }

  /** A chart for each gauge of the probes. */
  public List<Chart> target() {
    return probed.charts(series("time").points(), List.copyOf(marks));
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
    return width <= 2
        ? "Each point is one second. Drag to zoom; double-click to go back."
        : "Each stretch of %s seconds shows its lowest and its highest second.".formatted(width);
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
        List.copyOf(marks));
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
