package dev.proofload.analysis;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.analysis.capacity.Capacity;
import dev.proofload.analysis.scale.Sweep;
import dev.proofload.analysis.soak.SoakAnalysis;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.spi.RunKind;
import dev.proofload.text.Text;
import java.util.function.Consumer;

/**
 * Computes the answer for one kind of run from its history. Its only input is the history entries,
 * which are the same live and from disk, so a killed or reopened run gets the same answer. One
 * instance serves one run.
 */
public interface Analysis extends Consumer<HistoryEntry> {
  /** The analysis for each kind of run. The report module's {@code Presentation} displays it. */
  static Analysis of(RunKind kind) {
    return switch (kind.name()) {
      case "run" -> Answer.Plain::new;
      case Sweep.KIND -> Sweep.analysis(kind);
      case Capacity.KIND -> Capacity.analysis(kind);
      case SoakSetup.KIND -> new SoakAnalysis(kind.parametersAs(SoakSetup.class));
      default ->
          throw new BadInput(
              "This release knows no run of the kind '%s'. Open it with a newer Proofload."
                  .formatted(Text.plain(kind.name())));
    };
  }

  /** Receives each entry in order, for analyses that need more than the totals. */
  @Override
  default void accept(HistoryEntry entry) {}

  /** The answer, given the result that was aggregated from the same entries. */
  Answer answer(Result measured);
}
