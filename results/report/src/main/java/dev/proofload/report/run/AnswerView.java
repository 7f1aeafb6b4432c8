package dev.proofload.report.run;

import dev.proofload.analysis.Answer;
import dev.proofload.analysis.capacity.CapacityAnswer;
import dev.proofload.analysis.scale.SweepAnswer;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.report.Page;
import dev.proofload.report.Section;
import java.util.List;

/**
 * The parts of a report that depend on the kind of run, shared by the page and the terminal.
 *
 * @param load replaces the plan's load in the subtitle, unless it is empty
 * @param headlineMetrics replace the usual ones, unless the list is empty
 * @param sections come first; the terminal shows their sentences and tables
 * @param listsPhases whether the sections list the phases, so that the usual tables would only
 *     repeat them
 */
public record AnswerView(
    String load, List<Page.Headline> headlineMetrics, List<Section> sections, boolean listsPhases) {

  public static AnswerView of(Answer answer) {
    return switch (answer.original()) {
      case SweepAnswer sweep -> ScalabilityView.of(sweep);
      case CapacityAnswer capacity -> CapacityView.of(capacity);
      case SoakAnswer soak -> SoakView.of(soak);
      default -> new AnswerView("", List.of(), List.of(), false);
    };
  }
}
