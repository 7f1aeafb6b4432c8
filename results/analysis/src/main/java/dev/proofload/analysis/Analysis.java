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
 * Draws one kind of run's answer from its history. It sees the same entries live and from disk, and
 * nothing else, so a killed or reopened run gets the same answer. One instance serves one run.
 */
public interface Analysis extends Consumer<HistoryEntry> {
  /** Every kind of run. Its look is chosen in the report module's {@code Presentation}. */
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

  /** Sees each entry in order, for what the totals do not tell. */
  @Override
  default void accept(HistoryEntry entry) {}

  /** The answer, given what the ledger made of the same entries. */
  Answer answer(Result measured);
}
