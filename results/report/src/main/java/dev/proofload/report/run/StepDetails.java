package dev.proofload.report.run;

import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Result.Latency;
import dev.proofload.report.Chart;
import dev.proofload.report.Section.Block;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.history.StepCharts;
import dev.proofload.report.tables.ResultTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page's table of steps, in which each row opens to that step's charts, times and errors. */
final class StepDetails {
  private static final Block NO_CHARTS =
      new Paragraphs(
          List.of("Only the first %s steps have charts.".formatted(StepCharts.MAX_STEPS)));

  private StepDetails() {}

  static Table of(Result result, RunCharts runCharts) {
    Table plain = ResultTables.steps(result);
    Map<String, List<ErrorCount>> errors =
        result.errors().stream().collect(Collectors.groupingBy(ErrorCount::step));
    List<Row> rows = new ArrayList<>();
    boolean timed = false;
    for (Row row : plain.rows()) {
      boolean total = rows.size() == result.steps().size();
      Result.Step step = total ? result.total() : result.steps().get(rows.size());
      List<Block> detail = new ArrayList<>();
      // The only step's charts would repeat the run's.
      if (!total && result.steps().size() > 1) {
        List<Chart> charts = runCharts.stepCharts(step.name(), !timed);
        timed |= !charts.isEmpty();
        detail.add(charts.isEmpty() ? NO_CHARTS : new Charts(charts, ""));
      }
      detail.add(new TableBlock(times(step)));
      if (!total && errors.containsKey(step.name())) {
        detail.add(new TableBlock(ResultTables.errors(errors.get(step.name()))));
      }
      rows.add(new Row(row.tone(), row.cells(), detail));
    }
    return new Table(plain.columns(), rows);
  }

  private static Table times(Result.Step step) {
    return Table.of(
        "Time|>min|>mean|>p50|>p75|>p90|>p95|>p99|>p99.9|>max",
        step.serviceMs().equals(step.latencyMs())
            ? Stream.of(row("latency", step.latencyMs()))
            : Stream.of(row("latency", step.latencyMs()), row("service time", step.serviceMs())));
  }

  private static Row row(String name, Latency of) {
    Stream<String> times =
        Stream.of(
                of.min(), of.mean(), of.p50(), of.p75(), of.p90(), of.p95(), of.p99(), of.p999(),
                of.max())
            .map(millis -> ResultTables.time(of, millis));
    return new Row(Tone.PLAIN, Stream.concat(Stream.of(name), times).toList());
  }
}
