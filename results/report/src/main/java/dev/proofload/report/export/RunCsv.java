package dev.proofload.report.export;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.Result.Step;
import dev.proofload.metrics.Summaries;
import dev.proofload.metrics.Window;
import dev.proofload.report.CsvFormat;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.history.IntervalSequencer;
import dev.proofload.report.history.IntervalSequencer.TimedInterval;
import dev.proofload.runfolder.RunFolder;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run's metrics as plain numbers, for a spreadsheet. */
final class RunCsv {
  private static final String METRIC_HEADINGS =
      "kind|name|count|failed|rate|min_ms|mean_ms|p50_ms|p75_ms|p90_ms|p95_ms|p99_ms|p999_ms|max_ms"
          + "|service_p50_ms|service_p99_ms";
  private static final String PER_SECOND_HEADINGS = "from_s|to_s|phase|stage|" + METRIC_HEADINGS;

  private RunCsv() {}

  /** The whole run, and then each phase if there are several. */
  static Table steps(Result run) {
    int phases = run.phases().size() > 1 ? run.phases().size() : 0;
    Stream<Row> byPhase =
        IntStream.rangeClosed(1, phases)
            .boxed()
            .flatMap(n -> rows(n.toString(), run.phases().get(n - 1)));
    return Table.of("phase|" + METRIC_HEADINGS, Stream.concat(rows("all", run), byPhase));
  }

  /** Streams, since a long run has millions of rows. */
  static void writeSeconds(RunFolder run, PrintStream out) {
    out.print(CsvFormat.of(Table.of(PER_SECOND_HEADINGS, Stream.empty())));
    run.read(
        new IntervalSequencer(
            second ->
                second
                    .interval()
                    .windows()
                    .forEach(
                        (stage, window) -> out.print(CsvFormat.of(rows(second, stage, window))))));
  }

  private static List<Row> rows(TimedInterval second, String stage, Window window) {
    double length = second.interval().seconds();
    List<String> place =
        List.of(time(second.from()), time(second.to()), "" + second.phase(), stage);
    return rows(
            place,
            Summaries.step("", false, window.total(), length),
            window.steps().entrySet().stream()
                .map(
                    e ->
                        Summaries.step(
                            e.getKey(), window.isGroup(e.getKey()), e.getValue(), length)))
        .toList();
  }

  private static Stream<Row> rows(String phase, Result result) {
    return rows(List.of(phase), result.total(), result.steps().stream());
  }

  private static Stream<Row> rows(List<String> place, Step total, Stream<Step> steps) {
    return Stream.concat(
        Stream.of(row(place, "total", "", total)),
        steps.map(step -> row(place, step.group() ? "group" : "step", step.name(), step)));
  }

  private static Row row(List<String> place, String kind, String name, Step step) {
    List<String> cells = new ArrayList<>(place);
    cells.addAll(
        List.of(kind, name, "" + step.count(), "" + step.failed(), CsvFormat.number(step.rate())));
    Latency all = step.latencyMs();
    cells.addAll(
        times(
            all,
            all.min(),
            all.mean(),
            all.p50(),
            all.p75(),
            all.p90(),
            all.p95(),
            all.p99(),
            all.p999(),
            all.max()));
    cells.addAll(times(step.serviceMs(), step.serviceMs().p50(), step.serviceMs().p99()));
    return new Row(Tone.PLAIN, cells);
  }

  /** Empty if there is no sample, since 0 ms would look like a measurement. */
  private static List<String> times(Latency of, Double... millis) {
    return Stream.of(millis).map(time -> of.max() == 0 ? "" : CsvFormat.number(time)).toList();
  }

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }
}
