package dev.proofload.report.run;

import static dev.proofload.text.Numbers.count;
import static dev.proofload.text.Numbers.format;
import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.analysis.scale.Law;
import dev.proofload.analysis.scale.Point;
import dev.proofload.analysis.scale.Scalability;
import dev.proofload.analysis.scale.SweepAnswer;
import dev.proofload.analysis.scale.SweepAnswer.Level;
import dev.proofload.report.Chart;
import dev.proofload.report.Page;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.run.LevelChart.Series;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows how throughput scales: for a sweep, and for a CSV table that the law was fitted to. */
public final class ScalabilityView {
  private static final String USERS = " users";
  private static final int CURVE_STEPS = 200;

  private ScalabilityView() {}

  static AnswerView of(SweepAnswer sweep) {
    List<Level> levels = sweep.levels();
    Scalability scale = sweep.scalability();
    List<Level> limited = levels.stream().filter(Level::limited).toList();
    List<Chart> charts = new ArrayList<>(throughput(scale, byUsers(limited, Level::throughput)));
    List<Level> timed = levels.stream().filter(level -> latency(level).max() > 0).toList();
    charts.addAll(
        LevelChart.of(
            "Latency of an iteration",
            "ms",
            USERS,
            List.of(
                new Series("p50", "teal", false, byUsers(timed, level -> latency(level).p50())),
                new Series(
                    "p99", "violet", false, byUsers(timed, level -> latency(level).p99())))));
    return new AnswerView(
        "A sweep over %s users"
            .formatted(Text.list(levels.stream().map(l -> "" + l.users()).toList())),
        headlineMetrics(scale),
        List.of(
            Section.of(
                "Scalability",
                new Charts(charts, ""),
                new TableBlock(levelsTable(levels)),
                totals(levels)),
            uslSection(scale),
            Section.of(
                "Rules, at the worst or else the last level",
                ResultTables.customRules(sweep.result()))),
        true);
  }

  /** The page of a fitted table. */
  public static Page page(String title, Scalability scale) {
    List<Point> levels = Point.means(scale.points());
    Table table =
        Table.of(
            ">Users|>Measured|>Fitted",
            levels.stream()
                .map(
                    level ->
                        Row.of(
                            Tone.PLAIN,
                            format(level.users()),
                            Numbers.rate(level.throughput()),
                            scale
                                .law()
                                .map(law -> Numbers.rate(law.throughput(level.users())))
                                .orElse(ResultTables.NONE))));
    return new Page(
        Text.plain(title),
        count(scale.points().size(), "row") + " at " + count(levels.size(), "level"),
        scale.doubt() == null ? "fitted" : "inconclusive",
        scale.doubt() == null ? Tone.GOOD : Tone.DOUBTFUL,
        scale.sentence(),
        headlineMetrics(scale),
        List.of(
            Section.of(
                "Scalability", new Charts(throughput(scale, Map.of()), ""), new TableBlock(table)),
            uslSection(scale)));
  }

  private static List<Headline> headlineMetrics(Scalability scale) {
    Double best =
        Point.means(scale.points()).stream()
            .map(Point::throughput)
            .max(Double::compare)
            .orElse(null);
    return List.of(
        new Headline("Best throughput", formatOrNone(best, Numbers::rate)),
        new Headline("Users at the knee", formatOrNone(scale.kneeUsers(), Numbers::format)),
        new Headline("Users at the peak", formatOrNone(scale.peakUsers(), Numbers::format)),
        new Headline("Contention", formatOrNone(scale.contention(), Numbers::format)),
        new Headline("Coherency", formatOrNone(scale.coherency(), Numbers::format)));
  }

  private static String formatOrNone(@Nullable Double value, DoubleFunction<String> format) {
    return value == null ? ResultTables.NONE : format.apply(value);
  }

  private static Table levelsTable(List<Level> levels) {
    return Table.of(
        ">Users|>TPS|>Count|>Min|>p50|>p99|>Max|>Errors|Verdict",
        levels.stream()
            .map(
                level -> {
                  Result result = level.result();
                  Latency latency = latency(level);
                  return Row.of(
                      !result.passed()
                          ? ResultTables.tone(result)
                          : level.limited() ? Tone.DOUBTFUL : Tone.PLAIN,
                      count(level.users()),
                      format(level.throughput()),
                      count(level.count()),
                      ResultTables.time(latency, latency.min()),
                      ResultTables.time(latency, latency.p50()),
                      ResultTables.time(latency, latency.p99()),
                      ResultTables.time(latency, latency.max()),
                      count(level.errors()),
                      result.verdict() + (level.limited() ? ", limited by the generator" : ""));
                }));
  }

  private static Paragraphs totals(List<Level> levels) {
    long all = levels.stream().mapToLong(Level::count).sum();
    long errors = levels.stream().mapToLong(Level::errors).sum();
    return new Paragraphs(
        all == 0
            ? List.of()
            : List.of(
                "In all: %s and %s (%s). TPS is successful iterations per second."
                    .formatted(
                        count(all, "iteration"),
                        count(errors, "error"),
                        Numbers.percent((double) errors / all))));
  }

  private static Section uslSection(Scalability scale) {
    Stream<Row> rows =
        Stream.of(
                estimate(scale, "contention", "Contention (σ)", scale.contention()),
                estimate(scale, "coherency", "Coherency (κ)", scale.coherency()),
                estimate(scale, "single_rate", "One user's rate (λ)", scale.singleRate()),
                estimate(scale, "peak_users", "Users at the peak", scale.peakUsers()))
            .flatMap(row -> row);
    return Section.of(
        "The Universal Scalability Law",
        new TableBlock(Table.of("Fitted|>Estimate|>95% interval", rows)));
  }

  private static Stream<Row> estimate(
      Scalability scale, String key, String name, @Nullable Double value) {
    Scalability.Range range = scale.intervals().get(key);
    return value == null || range == null
        ? Stream.empty()
        : Stream.of(
            Row.of(
                Tone.PLAIN,
                name,
                format(value),
                format(range.low()) + " to " + format(range.high())));
  }

  private static List<Chart> throughput(Scalability scale, Map<Double, Double> limited) {
    List<Point> levels = Point.means(scale.points());
    return LevelChart.of(
        "Throughput",
        "/s",
        USERS,
        List.of(
            new Series(
                "measured",
                "blue",
                false,
                levels.stream().collect(toMap(Point::users, Point::throughput))),
            new Series("limited by the generator", "amber", false, limited),
            new Series(
                "fitted",
                "muted",
                true,
                scale.law().map(law -> curve(law, levels, scale.peakUsers())).orElse(Map.of()))));
  }

  /**
   * The fitted curve. It extends beyond the measured levels only to show a peak that the fit
   * supports.
   */
  private static Map<Double, Double> curve(Law law, List<Point> levels, @Nullable Double peak) {
    double from = levels.getFirst().users();
    double to = Math.max(levels.getLast().users(), peak == null ? 0 : peak * 1.1);
    Map<Double, Double> curve = new HashMap<>();
    for (int i = 0; i <= CURVE_STEPS; i++) {
      double users = from + (to - from) * i / CURVE_STEPS;
      curve.put(users, law.throughput(users));
    }
    levels.forEach(level -> curve.put(level.users(), law.throughput(level.users())));
    return curve;
  }

  private static Map<Double, Double> byUsers(List<Level> levels, ToDoubleFunction<Level> metric) {
    return levels.stream()
        .collect(groupingBy(level -> (double) level.users(), averagingDouble(metric)));
  }

  private static Latency latency(Level level) {
    return level.result().iterations().latencyMs();
  }
}
