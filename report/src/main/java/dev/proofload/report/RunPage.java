package dev.proofload.report;

import dev.proofload.Result;
import dev.proofload.analysis.Answer;
import dev.proofload.report.Page.Figure;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.Grid;
import dev.proofload.report.Section.Listing;
import dev.proofload.report.Section.Sentences;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the report of a run says, and in which order. */
final class RunPage {
  private RunPage() {}

  static Page of(RunInfo info, Answer answer, History history) {
    List<Section> sections = new ArrayList<>(findings(answer, history));
    if (!info.wasImported()) {
      sections.add(
          Section.of(
              "The generator",
              new Sentences(List.of(health(answer.result().generator()))),
              new Grid(NodeTable.of(answer.result())),
              new Charts(history.generator(), "")));
    }
    sections.add(Section.of("What was run", new Grid(facts(info)), new Listing(info.source())));
    return of(info, answer, sections);
  }

  /** What the run says about its target. */
  static List<Section> findings(Answer answer, History history) {
    Result result = answer.result();
    Presentation own = Presentation.of(answer);
    List<Section> sections = new ArrayList<>();
    if (!own.tellsPhases()) {
      sections.add(Section.of("Rules", new Grid(Tables.rules(result))));
    }
    sections.add(Section.of("Notes", new Sentences(result.notes())));
    sections.addAll(own.sections());
    if (!own.tellsPhases()) {
      sections.add(Section.of("Phases", new Grid(Tables.phases(result))));
    }
    sections.add(overTime(history, !own.tellsPhases()));
    sections.add(
        Section.of(
            result.phases().size() > 1 ? "Steps, all phases together" : "Steps",
            new Sentences(List.of(Tables.iterations(result) + ".")),
            new Grid(StepDetails.of(result, history))));
    sections.add(Section.of("Errors", new Grid(Tables.errors(result))));
    result.tables().forEach(table -> sections.add(StateTables.section(table)));
    sections.add(
        Section.of(
            "The target", new Grid(Tables.gauges(result)), new Charts(history.target(), "")));
    sections.addAll(TargetTables.sections(result));
    sections.add(
        Section.of(
            "Details", new Grid(Tables.otherTimes(result)), new Grid(Tables.counters(result))));
    return sections;
  }

  /** These sections under the run's title, verdict and headline figures. */
  static Page of(RunInfo info, Answer answer, List<Section> sections) {
    Result result = answer.result();
    Presentation own = Presentation.of(answer);
    return new Page(
        Reports.title(info),
        (own.load().isEmpty() ? info.plan().describe() : own.load())
            + " · "
            + info.started().replace('T', ' ').replace("Z", " UTC"),
        Tables.verdict(result),
        Tables.tone(result),
        Text.plain(result.reason()),
        own.figures().isEmpty() ? figures(result) : own.figures(),
        sections);
  }

  /** Percentiles across different loads would describe none of them. */
  private static Section overTime(History history, boolean oneLoad) {
    List<Chart> charts = new ArrayList<>(history.load());
    List<Chart> users = charts.stream().filter(chart -> chart.unit().isEmpty()).toList();
    charts.removeAll(users);
    charts.addAll(history.heatMap());
    charts.addAll(oneLoad ? history.percentiles() : List.of());
    charts.addAll(users);
    return Section.of(
        "Load and latency", new Charts(charts, history.caption()), new Grid(history.events()));
  }

  private static List<Figure> figures(Result result) {
    Result.Step total = result.total();
    Result.Latency latency = total.latencyMs();
    return List.of(
        new Figure("Steps", Numbers.count(total.count())),
        new Figure("Step rate", Numbers.rate(total.rate())),
        new Figure(
            "Steps failed",
            total.count() == 0
                ? Tables.NONE
                : Numbers.percent((double) total.failed() / total.count())),
        new Figure("p50", Tables.time(latency, latency.p50())),
        new Figure("p95", Tables.time(latency, latency.p95())),
        new Figure("p99", Tables.time(latency, latency.p99())));
  }

  private static String health(Result.Generator generator) {
    return (generator.nodes().isEmpty()
            ? ""
            : "The load came from %s, and each second counts the one that fared worst. "
                .formatted(Numbers.count(generator.nodes().size(), "node")))
        + "It was %s busy, stood still for %s in all, and used up to %s MB of heap."
            .formatted(
                Numbers.percent(generator.busy()),
                Numbers.millis(generator.pausedSeconds() * 1000),
                Numbers.figure(generator.heapMb()))
        + (generator.lagMs().max() == 0
            ? ""
            : " It started 99%% of the scheduled work within %s of its time."
                .formatted(Numbers.millis(generator.lagMs().p99())));
  }

  private static Table facts(RunInfo info) {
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
