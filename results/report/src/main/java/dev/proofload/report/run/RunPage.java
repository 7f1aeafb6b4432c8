package dev.proofload.report.run;

import dev.proofload.Result;
import dev.proofload.analysis.Answer;
import dev.proofload.report.Chart;
import dev.proofload.report.Page;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.Preformatted;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.tables.NodeTable;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.report.tables.StateTableSection;
import dev.proofload.report.tables.TargetTables;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the report of a run says, and in which order. */
final class RunPage {
  private RunPage() {}

  static Page of(RunInfo info, Answer answer, RunCharts runCharts) {
    List<Section> sections = new ArrayList<>(resultSections(answer, runCharts));
    if (!info.wasImported()) {
      sections.add(
          Section.of(
              "The generator",
              new Paragraphs(List.of(describeGenerator(answer.result().generator()))),
              new TableBlock(NodeTable.of(answer.result())),
              new Charts(runCharts.generatorCharts(), "")));
    }
    sections.add(
        Section.of(
            "What was run", new TableBlock(runDetails(info)), new Preformatted(info.source())));
    return of(info, answer, sections);
  }

  /** What the run says about its target. */
  static List<Section> resultSections(Answer answer, RunCharts runCharts) {
    Result result = answer.result();
    AnswerView own = AnswerView.of(answer);
    List<Section> sections = new ArrayList<>();
    if (!own.listsPhases()) {
      sections.add(Section.of("Rules", new TableBlock(ResultTables.rules(result))));
    }
    sections.add(Section.of("Notes", new Paragraphs(result.notes())));
    sections.addAll(own.sections());
    if (!own.listsPhases()) {
      sections.add(Section.of("Phases", new TableBlock(ResultTables.phases(result))));
    }
    sections.add(overTime(runCharts, !own.listsPhases()));
    sections.add(
        Section.of(
            result.phases().size() > 1 ? "Steps, all phases together" : "Steps",
            new Paragraphs(List.of(ResultTables.iterations(result) + ".")),
            new TableBlock(StepDetails.of(result, runCharts))));
    sections.add(Section.of("Errors", new TableBlock(ResultTables.errors(result))));
    result.tables().forEach(table -> sections.add(StateTableSection.section(table)));
    sections.add(
        Section.of(
            "The target",
            new TableBlock(ResultTables.gauges(result)),
            new Charts(runCharts.targetCharts(), "")));
    sections.addAll(TargetTables.sections(result));
    sections.add(
        Section.of(
            "Details",
            new TableBlock(ResultTables.otherTimes(result)),
            new TableBlock(ResultTables.counters(result))));
    return sections;
  }

  /** These sections under the run's title, verdict and headline metrics. */
  static Page of(RunInfo info, Answer answer, List<Section> sections) {
    Result result = answer.result();
    AnswerView own = AnswerView.of(answer);
    return new Page(
        RunReports.title(info),
        (own.load().isEmpty() ? info.plan().describe() : own.load())
            + " · "
            + info.started().replace('T', ' ').replace("Z", " UTC"),
        ResultTables.verdict(result),
        ResultTables.tone(result),
        Text.plain(result.reason()),
        own.headlineMetrics().isEmpty() ? headlineMetrics(result) : own.headlineMetrics(),
        sections);
  }

  /**
   * Leaves out the percentile curve if the load varies between phases, since it would describe none
   * of them.
   */
  private static Section overTime(RunCharts runCharts, boolean oneLoad) {
    List<Chart> charts = new ArrayList<>(runCharts.loadCharts());
    List<Chart> users = charts.stream().filter(chart -> chart.unit().isEmpty()).toList();
    charts.removeAll(users);
    charts.addAll(runCharts.heatMap());
    charts.addAll(oneLoad ? runCharts.percentiles() : List.of());
    charts.addAll(users);
    return Section.of(
        "Load and latency",
        new Charts(charts, runCharts.caption()),
        new TableBlock(runCharts.events()));
  }

  private static List<Headline> headlineMetrics(Result result) {
    Result.Step total = result.total();
    Result.Latency latency = total.latencyMs();
    return List.of(
        new Headline("Steps", Numbers.count(total.count())),
        new Headline("Step rate", Numbers.rate(total.rate())),
        new Headline(
            "Steps failed",
            total.count() == 0
                ? ResultTables.NONE
                : Numbers.percent((double) total.failed() / total.count())),
        new Headline("p50", ResultTables.time(latency, latency.p50())),
        new Headline("p95", ResultTables.time(latency, latency.p95())),
        new Headline("p99", ResultTables.time(latency, latency.p99())));
  }

  private static String describeGenerator(Result.Generator generator) {
    return (generator.nodes().isEmpty()
            ? ""
            : "The load came from %s, and each second counts the one that fared worst. "
                .formatted(Numbers.count(generator.nodes().size(), "node")))
        + "It was %s busy, stood still for %s in all, and used up to %s MB of heap."
            .formatted(
                Numbers.percent(generator.busy()),
                Numbers.millis(generator.pausedSeconds() * 1000),
                Numbers.format(generator.heapMb()))
        + (generator.lagMs().max() == 0
            ? ""
            : " It started 99%% of the scheduled work within %s of its time."
                .formatted(Numbers.millis(generator.lagMs().p99())));
  }

  private static Table runDetails(RunInfo info) {
    Stream.Builder<Row> rows = Stream.builder();
    info.labels().forEach((name, value) -> rows.add(Row.of(Tone.PLAIN, name, value)));
    if (!info.wasImported()) {
      rows.add(Row.of(Tone.PLAIN, "seed", Long.toString(info.seed())));
    }
    if (!info.settings().isEmpty()) {
      rows.add(Row.of(Tone.PLAIN, "settings (values are not kept)", Text.list(info.settings())));
    }
    info.environment().forEach((name, value) -> rows.add(Row.of(Tone.PLAIN, name, value)));
    return Table.of("Name|Value", rows.build());
  }
}
