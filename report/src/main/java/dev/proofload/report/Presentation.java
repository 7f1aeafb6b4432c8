package dev.proofload.report;

import dev.proofload.analysis.Answer;
import dev.proofload.analysis.capacity.CapacityAnswer;
import dev.proofload.analysis.scale.SweepAnswer;
import dev.proofload.analysis.soak.SoakAnswer;
import java.util.List;

/**
 * What a kind of run shows, worded once for the page and the terminal.
 *
 * @param load stands for the plan's load in the subtitle, unless it is empty
 * @param figures stand for the usual headline figures, unless there are none
 * @param sections come first; the terminal shows their sentences and tables
 * @param tellsPhases whether they list the phases, so that the usual tables would only repeat them
 */
public record Presentation(
    String load, List<Page.Figure> figures, List<Section> sections, boolean tellsPhases) {

  public static Presentation of(Answer answer) {
    return switch (answer.original()) {
      case SweepAnswer sweep -> ScalePresentation.of(sweep);
      case CapacityAnswer capacity -> CapacityPresentation.of(capacity);
      case SoakAnswer soak -> SoakPresentation.of(soak);
      default -> new Presentation("", List.of(), List.of(), false);
    };
  }
}
