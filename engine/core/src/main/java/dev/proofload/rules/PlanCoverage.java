package dev.proofload.rules;

import dev.proofload.metrics.Event;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the parts of a plan that did not run. */
final class PlanCoverage {
  private static final int MAX_NAMED = 5;

  private PlanCoverage() {}

  /** How early a feed ended the phase; empty if none did. */
  static String earlyEnd(PhaseOutline outline, Totals totals) {
    List<String> exhausted = totals.sentences(Event.Kind.EXHAUSTED);
    if (exhausted.isEmpty()) {
      return "";
    }
    double planned = planned(outline);
    return exhausted.getFirst()
        + (Double.isFinite(planned)
            ? " It ran for %s of the planned %s."
                .formatted(
                    Numbers.millis(totals.window("").seconds() * 1000),
                    Numbers.millis(planned * 1000))
            : "");
  }

  static boolean endedByFault(PhaseOutline outline, Totals totals) {
    double planned = planned(outline);
    return !totals.sentences(Event.Kind.FAULT).isEmpty()
        && Double.isFinite(planned)
        && totals.window("").seconds() < planned - 0.001;
  }

  private static double planned(PhaseOutline outline) {
    return outline.scenarios().stream()
        .mapToDouble(PhaseOutline.ScenarioOutline::duration)
        .max()
        .orElse(0);
  }

  /** What a feed that ran out left untested, unless that is only more of the same load. */
  static List<String> untested(PhaseOutline outline, Totals totals) {
    if (totals.sentences(Event.Kind.EXHAUSTED).isEmpty()) {
      return List.of();
    }
    double firstWarmup =
        outline.scenarios().stream()
            .mapToDouble(PhaseOutline.ScenarioOutline::warmup)
            .min()
            .orElse(0);
    double endedAt = firstWarmup + totals.window("").seconds();
    return Stream.concat(
            totals.facts(Event.Kind.EXHAUSTED, Event.UNDONE).stream(),
            outline.scenarios().stream().flatMap(part -> stagesLeft(part, endedAt).stream()))
        .map(what -> "So %s never ran. Add rows, or let the feed cycle.".formatted(what))
        .toList();
  }

  private static List<String> stagesLeft(PhaseOutline.ScenarioOutline part, double endedAt) {
    List<String> left = new ArrayList<>();
    double from = part.warmup();
    for (PhaseOutline.StageOutline stage : part.stages()) {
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
        steps.size() > MAX_NAMED ? " and " + Numbers.count(steps.size() - MAX_NAMED) + " more" : "";
    return (window.cutThinking() > 0 && window.started().count() == 0
            ? " No iteration finished."
            : "")
        + (steps.isEmpty() || window.seconds() == 0
            ? ""
            : " %s never ran: %s%s."
                .formatted(
                    steps.size() == 1 ? "This step" : "These steps",
                    String.join(", ", steps.subList(0, Math.min(MAX_NAMED, steps.size()))),
                    more));
  }
}
