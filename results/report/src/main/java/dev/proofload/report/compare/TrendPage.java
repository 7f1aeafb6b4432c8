package dev.proofload.report.compare;

import static dev.proofload.report.CsvFormat.number;

import dev.proofload.analysis.compare.ChangeVerdict;
import dev.proofload.analysis.compare.ReleaseTrend;
import dev.proofload.analysis.compare.ReleaseTrend.Point;
import dev.proofload.report.Chart;
import dev.proofload.report.Page;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Releases side by side, as a table and as lines. */
public record TrendPage(String title, ReleaseTrend trend) {
  private static final List<String> COLORS = List.of("blue", "violet", "teal", "amber", "red");

  /** As in a run's report. */
  private static final Map<String, String> PERCENTILE_COLORS =
      Map.of("p50", "teal", "p95", "blue", "p99", "violet");

  public Page page() {
    List<Point> points = trend.releases();
    Point last = points.getLast();
    ChangeVerdict verdict = last.verdict();
    boolean loaded = points.stream().anyMatch(point -> point.p50Ms() > 0);
    List<Chart> charts = new ArrayList<>();
    if (loaded) {
      charts.addAll(chart("Latency of all steps", "ms", TrendPage::percentiles));
      charts.addAll(chart("Successful iterations", "/s", p -> Map.of("rate", p.rate())));
      charts.addAll(chart("Steps' p50", "ms", Point::stepsMs));
    }
    charts.addAll(
        chart(
            loaded ? "Methods' self time per iteration" : "Methods' mean time",
            "ms",
            TrendPage::methods));
    charts.addAll(chart("Business figures", " ", Point::ratios));
    return new Page(
        Text.plain(title + " by release"),
        Numbers.count(points.size(), "release") + ", in the order of their first run",
        verdict == null ? "first" : verdict.toString(),
        verdict == null ? Tone.DOUBTFUL : ComparisonPage.headlineTone(verdict),
        Text.plain(
            last.name()
                + ". "
                + (verdict == null
                    ? "There is nothing before it to compare with."
                    : last.reason())),
        List.of(),
        List.of(
            Section.of("Releases", new TableBlock(releases())),
            Section.of(
                "Trend", new Charts(charts, "Each chart shows the five lines that moved most.")),
            Section.of(
                "What changed",
                new Paragraphs(
                    points.stream()
                        .filter(
                            point ->
                                point.verdict() != null && point.verdict() != ChangeVerdict.SAME)
                        .map(
                            point ->
                                "%s: %s. %s"
                                    .formatted(point.name(), point.verdict(), point.reason()))
                        .toList()))));
  }

  /** Plain numbers, with a row for each metric of each release. */
  public Table csvTable() {
    return Table.of("release|kind|name|value", trend.releases().stream().flatMap(TrendPage::rows));
  }

  private static Stream<Row> rows(Point point) {
    Map<String, Map<String, Double>> kinds = new LinkedHashMap<>();
    kinds.put("rate", Map.of("", point.rate()));
    kinds.put("errors", Map.of("", point.errors()));
    kinds.put("latency_ms", percentiles(point));
    kinds.put("ratio", point.ratios());
    kinds.put("step_p50_ms", point.stepsMs());
    kinds.put("method_ms", point.methodsMs());
    return kinds.entrySet().stream()
        .flatMap(
            kind ->
                kind.getValue().entrySet().stream()
                    .map(
                        e ->
                            Row.of(
                                Tone.PLAIN,
                                point.name(),
                                kind.getKey(),
                                e.getKey(),
                                number(e.getValue()))));
  }

  private Table releases() {
    return Table.of(
        "Release|>Runs|>Rate|>Failed|>p50|>p95|>p99|Against the one before",
        trend.releases().stream().map(TrendPage::release));
  }

  private static Row release(Point point) {
    ChangeVerdict verdict = point.verdict();
    Function<Double, String> time =
        millis -> millis == 0 ? ResultTables.NONE : Numbers.millis(millis);
    return Row.of(
        verdict == null ? Tone.PLAIN : ComparisonPage.tone(verdict),
        point.name(),
        Numbers.count(point.runs()),
        Numbers.rate(point.rate()),
        Numbers.percent(point.errors()),
        time.apply(point.p50Ms()),
        time.apply(point.p95Ms()),
        time.apply(point.p99Ms()),
        Objects.toString(verdict, ResultTables.NONE));
  }

  private static Map<String, Double> percentiles(Point point) {
    Map<String, Double> times = new LinkedHashMap<>();
    if (point.p50Ms() > 0) {
      times.put("p50", point.p50Ms());
      times.put("p95", point.p95Ms());
      times.put("p99", point.p99Ms());
    }
    return times;
  }

  /** Without their packages, which a legend has no room for. */
  private static Map<String, Double> methods(Point point) {
    Map<String, Double> brief = new LinkedHashMap<>();
    point
        .methodsMs()
        .forEach(
            (name, time) -> {
              String shorter = name.replaceFirst("^[^(]*\\.(?=[^.(]*\\.[^.(]*(\\(|$))", "");
              brief.put(brief.containsKey(shorter) ? name : shorter, time);
            });
    return brief;
  }

  private List<Chart> chart(
      String title, String unit, Function<Point, Map<String, Double>> metrics) {
    List<Map<String, Double>> values = trend.releases().stream().map(metrics).toList();
    Map<String, DoubleSummaryStatistics> ranges = new LinkedHashMap<>();
    values.forEach(
        release ->
            release.forEach(
                (name, y) ->
                    ranges.computeIfAbsent(name, n -> new DoubleSummaryStatistics()).accept(y)));
    List<Chart.Line> lines = new ArrayList<>();
    ranges.entrySet().stream()
        .sorted(Comparator.comparingDouble(e -> e.getValue().getMin() - e.getValue().getMax()))
        .limit(COLORS.size())
        .forEachOrdered(
            line -> {
              List<@Nullable Double> y = new ArrayList<>();
              values.forEach(release -> y.add(release.get(line.getKey())));
              String color =
                  PERCENTILE_COLORS.getOrDefault(line.getKey(), COLORS.get(lines.size()));
              lines.add(new Chart.Line(Text.plain(line.getKey()), color, false, y));
            });
    List<@Nullable Double> x = new ArrayList<>();
    IntStream.range(0, values.size()).forEach(place -> x.add((double) place));
    List<String> names =
        trend.releases().stream().map(p -> Text.shorten(Text.plain(p.name()), 20)).toList();
    return lines.isEmpty()
        ? List.of()
        : List.of(new Chart(title, unit, x, lines, List.of(), "release", names, null));
  }
}
