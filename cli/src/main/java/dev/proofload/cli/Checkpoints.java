package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.Interval;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.figures.Entry;
import dev.proofload.judge.Ledger;
import dev.proofload.report.History;
import dev.proofload.report.Reports;
import dev.proofload.store.RunFolder;
import dev.proofload.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Rewrites a soak's reports as it goes, from what is in memory, and tells of each new finding. */
final class Checkpoints implements Consumer<Entry> {
  private final RunFolder folder;
  private final History history;
  private final Analysis analysis;
  private final Consumer<String> lines;
  private final double every;
  private final Ledger ledger = new Ledger();
  private final Set<String> told = new HashSet<>();
  private double seconds;
  private double due;

  private Checkpoints(
      RunFolder folder, History history, Analysis analysis, Consumer<String> lines) {
    this.folder = folder;
    this.history = history;
    this.analysis = analysis;
    this.lines = lines;
    every = folder.info().kind().parametersAs(SoakSetup.class).reportEvery().toMillis() / 1e3;
  }

  /** Give it each entry after the history and the analysis have had it. */
  static Consumer<Entry> of(
      RunFolder folder, History history, Analysis analysis, Consumer<String> lines) {
    return folder.info().kind().name().equals(SoakSetup.KIND)
        ? new Checkpoints(folder, history, analysis, lines)
        : entry -> {};
  }

  @Override
  public void accept(Entry entry) {
    ledger.accept(entry);
    if (entry instanceof Interval interval) {
      seconds += interval.seconds();
      List<Fact> facts = interval.events().stream().flatMap(e -> Fact.in(e).stream()).toList();
      boolean news = facts.stream().anyMatch(this::isNews);
      if (seconds >= due || news) {
        due = (Math.floor(seconds / every) + 1) * every;
        write();
      }
      for (Fact fact : facts) {
        if (fact instanceof Fact.Frozen frozen) {
          lines.accept(frozen.advice());
        }
      }
    }
  }

  private boolean isNews(Fact fact) {
    return switch (fact) {
      case Fact.Hang hang -> told.add("first hang of " + hang.module());
      case Fact.Memory alarm -> told.add("first alarm of " + alarm.gauge());
      default -> fact instanceof Fact.Frozen;
    };
  }

  private void write() {
    Answer answer = analysis.answer(ledger.result());
    try {
      Reports.write(folder, answer, history);
      tell("report", "The report is kept up to date in " + Reports.page(folder));
    } catch (BadInput e) {
      // The soak is worth more than one copy of its report.
      tell("cannot write", String.valueOf(e.getMessage()));
    }
    if (answer instanceof SoakAnswer soak) {
      soak.findings()
          .forEach(
              found -> {
                String gauge = found.growth() == null ? "" : found.growth().gauge();
                tell(found.kind() + gauge + found.module(), "So far: " + found.sentence());
              });
    }
  }

  private void tell(String topic, String line) {
    if (told.add(topic)) {
      lines.accept(Text.plain(line));
    }
  }
}
