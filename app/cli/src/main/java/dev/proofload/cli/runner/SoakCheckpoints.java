package dev.proofload.cli.runner;

import dev.proofload.BadInput;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.run.RunReports;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Rewrites a soak's reports during the run, from memory, and prints each new finding. */
final class SoakCheckpoints implements Consumer<HistoryEntry> {
  private final RunFolder folder;
  private final RunCharts runCharts;
  private final Analysis analysis;
  private final Consumer<String> printer;
  private final double periodSeconds;
  private final ResultAggregator aggregator = new ResultAggregator();
  private final Set<String> printedTopics = new HashSet<>();
  private double elapsedSeconds;
  private double nextWriteAt;

  private SoakCheckpoints(
      RunFolder folder, RunCharts runCharts, Analysis analysis, Consumer<String> printer) {
    this.folder = folder;
    this.runCharts = runCharts;
    this.analysis = analysis;
    this.printer = printer;
    periodSeconds =
        folder.info().kind().parametersAs(SoakSetup.class).reportEvery().toMillis() / 1e3;
  }

  /** Call it with each entry, after the history and the analysis have received it. */
  static Consumer<HistoryEntry> of(
      RunFolder folder, RunCharts runCharts, Analysis analysis, Consumer<String> lines) {
    return folder.info().kind().name().equals(SoakSetup.KIND)
        ? new SoakCheckpoints(folder, runCharts, analysis, lines)
        : entry -> {};
  }

  @Override
  public void accept(HistoryEntry entry) {
    aggregator.accept(entry);
    if (entry instanceof Interval interval) {
      elapsedSeconds += interval.seconds();
      List<Fact> facts = interval.events().stream().flatMap(e -> Fact.in(e).stream()).toList();
      boolean newIncident = facts.stream().anyMatch(this::isNewIncident);
      if (elapsedSeconds >= nextWriteAt || newIncident) {
        nextWriteAt = (Math.floor(elapsedSeconds / periodSeconds) + 1) * periodSeconds;
        write();
      }
      for (Fact fact : facts) {
        if (fact instanceof Fact.Frozen frozen) {
          printer.accept(frozen.advice());
        }
      }
    }
  }

  private boolean isNewIncident(Fact fact) {
    return switch (fact) {
      case Fact.Hang hang -> printedTopics.add("first hang of " + hang.module());
      case Fact.Memory alarm -> printedTopics.add("first alarm of " + alarm.gauge());
      default -> fact instanceof Fact.Frozen;
    };
  }

  private void write() {
    Answer answer = analysis.answer(aggregator.result());
    try {
      RunReports.write(folder, answer, runCharts);
      printOnce("report", "The report is kept up to date in " + RunReports.page(folder));
    } catch (BadInput e) {
      // A report that cannot be written must not stop the soak.
      printOnce("cannot write", String.valueOf(e.getMessage()));
    }
    if (answer instanceof SoakAnswer soak) {
      soak.findings()
          .forEach(
              found -> {
                String gauge = found.growth() == null ? "" : found.growth().gauge();
                printOnce(found.kind() + gauge + found.module(), "So far: " + found.sentence());
              });
    }
  }

  private void printOnce(String topic, String line) {
    if (printedTopics.add(topic)) {
      printer.accept(Text.plain(line));
    }
  }
}
