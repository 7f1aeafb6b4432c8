package dev.proofload.judge;

import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says which parts of a plan were not run. */
final class Coverage {
  private static final int MOST_NAMED = 5;

  private Coverage() {}

  /** How early a feed ended the phase; empty if none did. */
  static String earlyEnd(Outline outline, Totals totals) {
    List<String> spent = totals.sentences(Event.Kind.EXHAUSTED);
    if (spent.isEmpty()) {
      return "";
    }
    double planned = planned(outline);
    return spent.getFirst()
        + (Double.isFinite(planned)
            ? " It ran for %s of the planned %s."
                .formatted(
                    Numbers.millis(totals.window("").seconds() * 1000),
                    Numbers.millis(planned * 1000))
            : "");
  }

  static boolean endedByFault(Outline outline, Totals totals) {
    double planned = planned(outline);
    return !totals.sentences(Event.Kind.FAULT).isEmpty()
        && Double.isFinite(planned)
        && totals.window("").seconds() < planned - 0.001;
  }

  private static double planned(Outline outline) {
    return outline.scenarios().stream().mapToDouble(Outline.Part::duration).max().orElse(0);
  }

  /** What a feed that ran out left untested, unless that is only more of the same load. */
  static List<String> untested(Outline outline, Totals totals) {
    if (totals.sentences(Event.Kind.EXHAUSTED).isEmpty()) {
      return List.of();
    }
    double firstWarmup =
        outline.scenarios().stream().mapToDouble(Outline.Part::warmup).min().orElse(0);
    double endedAt = firstWarmup + totals.window("").seconds();
    return Stream.concat(
            totals.facts(Event.Kind.EXHAUSTED, Event.UNDONE).stream(),
            outline.scenarios().stream().flatMap(part -> stagesLeft(part, endedAt).stream()))
        .map(what -> "So %s never ran. Add rows, or let the feed cycle.".formatted(what))
        .toList();
  }

  private static List<String> stagesLeft(Outline.Part part, double endedAt) {
    List<String> left = new ArrayList<>();
    double from = part.warmup();
    for (Outline.Span stage : part.stages()) {
      if (from >= endedAt) {
        left.add(stage.name().isEmpty() ? "a later stage" : "the stage '" + stage.name() + "'");
      } else if (stage.to() > stage.from() && endedAt < from + 0.99 * stage.seconds()) {
        left.add("the top of the ramp");
      }
      from += stage.seconds();
    }
    return left;
  }

  /** Sentences on the iterations that never finished and the steps that never ran; often empty. */
  static String unfinished(Totals totals) {
    Window window = totals.window("");
    List<String> steps = totals.stepsNeverRun();
    String more =
        steps.size() > MOST_NAMED
            ? " and " + Numbers.count(steps.size() - MOST_NAMED) + " more"
            : "";
    return (window.cutThinking() > 0 && window.started().count() == 0
            ? " No iteration finished."
            : "")
        + (steps.isEmpty() || window.seconds() == 0
            ? ""
            : " %s never ran: %s%s."
                .formatted(
                    steps.size() == 1 ? "This step" : "These steps",
                    String.join(", ", steps.subList(0, Math.min(MOST_NAMED, steps.size()))),
                    more));
  }
}
