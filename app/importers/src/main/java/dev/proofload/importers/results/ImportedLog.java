package dev.proofload.importers.results;

import dev.proofload.BadInput;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.Rule;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.spi.RunKind;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Another tool's log, fully read and validated, which can be replayed as a run's history. */
public final class ImportedLog implements AutoCloseable {
  private final Path file;
  private final String format;
  private final Instant started;
  private final List<? extends LogPhase> phases;
  private final List<String> notes;

  ImportedLog(
      Path file,
      String format,
      Instant started,
      List<? extends LogPhase> phases,
      List<String> notes) {
    this.file = file;
    this.format = format;
    this.started = started;
    this.phases = phases;
    this.notes = notes;
  }

  /** A log with one phase. {@code reader} adds its rows and returns its notes. */
  static ImportedLog timed(
      Path file, String format, String ifEmpty, Function<TimedRows, List<String>> reader) {
    TimedRows rows = new TimedRows(RowSorter.BATCH_ROWS);
    try {
      List<String> own = reader.apply(rows);
      if (rows.aggregator.isEmpty()) {
        throw new LogLine(file, 1).error(rows.aggregator.whyEmpty(ifEmpty));
      }
      List<String> notes =
          Stream.of(rows.periods.notes(), own, rows.aggregator.notes())
              .flatMap(List::stream)
              .toList();
      return new ImportedLog(file, format, rows.periods.started(), List.of(rows), notes);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** Reads rules for a log, which has no stages. */
  public static List<Rule> rules(List<String> texts) {
    List<Rule> rules = texts.stream().map(Rule::parse).toList();
    for (Rule rule : rules) {
      if (!rule.stage().isEmpty() || !rule.over().isZero()) {
        throw new BadInput(
            "The rule '%s' judges the whole log. Drop its 'during' or 'over'.".formatted(rule));
      }
    }
    return rules;
  }

  /** Each phase's users. */
  public List<Integer> levels() {
    return phases.stream().map(LogPhase::users).toList();
  }

  public RunInfo info(RunKind kind, Map<String, String> labels, List<Rule> rules) {
    LogPhase highest = phases.stream().max((a, b) -> Integer.compare(a.users(), b.users())).get();
    return RunInfo.imported(
        format,
        kind,
        Text.plain("" + file.getFileName()),
        started,
        labels,
        outline(highest, rules));
  }

  public void replay(List<Rule> rules, Consumer<HistoryEntry> history) {
    for (LogPhase phase : phases) {
      history.accept(outline(phase, rules));
      phase.replay(history::accept);
    }
    history.accept(new HistoryEntry.End(notes.stream().map(Event::note).toList()));
  }

  private PhaseOutline outline(LogPhase phase, List<Rule> rules) {
    int users = phase.users();
    // Rounded, since it only describes the load. The intervals hold the exact time.
    var stage =
        new PhaseOutline.StageOutline("", users, users, Math.max(1, Math.rint(phase.seconds())));
    return new PhaseOutline(
        List.of(
            new PhaseOutline.ScenarioOutline(
                format, false, false, List.of(stage), 0, "", 0, 0, users)),
        rules.stream().map(Rule::toString).toList(),
        List.of(),
        0);
  }

  @Override
  public void close() {
    phases.forEach(LogPhase::close);
  }
}
