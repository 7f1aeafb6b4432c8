package dev.proofload.rules;

import dev.proofload.Result.ErrorCount;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.ScenarioCounts;
import dev.proofload.metrics.Stalls;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Detects a step or scenario that mostly fails or hangs while healthy work keeps the overall error
 * rate within its rule.
 */
final class FailingStepCheck {
  private static final double MIN_FAILED_SHARE = 0.5;
  private static final double MIN_HANG_SECONDS = 5;

  private final Totals totals;
  private final Window window;
  private final List<Rule> rules;

  FailingStepCheck(Totals totals, List<Rule> rules) {
    this.totals = totals;
    this.window = totals.window("");
    this.rules =
        rules.stream().filter(rule -> rule.metric() instanceof Rule.Metric.Errors).toList();
  }

  /**
   * Returns a sentence for each such step, the one with the most errors first.
   *
   * @param certain whether to leave out the failures that the generator's pauses could explain
   */
  List<String> reasons(boolean certain) {
    Map<String, Outcomes> steps = window.steps();
    // An error is listed under the innermost step that saw it, so a group is not blamed for its
    // steps.
    Map<String, List<ErrorCount>> errors =
        window.errors().stream()
            .filter(error -> !error.kind().equals("missed"))
            .sorted(Comparator.comparingLong(ErrorCount::count).reversed())
            .collect(
                Collectors.groupingBy(ErrorCount::step, LinkedHashMap::new, Collectors.toList()));
    List<String> sentences = new ArrayList<>();
    errors.forEach(
        (name, own) ->
            mostlyFailed(name, steps.get(name), own, certain)
                .or(() -> hung(name))
                .ifPresent(sentences::add));
    return sentences;
  }

  private static boolean appliesTo(String step, Rule rule) {
    return List.of(rule.step(), rule.step() + Window.GROUP_SUFFIX).contains(step)
        || rule.step().equals(Rule.EACH_STEP);
  }

  /**
   * If {@code step} is null, the name is that of a scenario whose own code failed between steps.
   */
  private Optional<String> mostlyFailed(
      String name, @Nullable Outcomes step, List<ErrorCount> errors, boolean certain) {
    ScenarioCounts scenario = window.scenarios().get(name);
    long runs =
        Math.max(step == null ? 0 : step.count(), scenario == null ? 0 : scenario.iterations());
    long failed = errors.stream().mapToLong(ErrorCount::count).sum();
    long counted = failed - (step == null || !certain ? 0 : step.excused());
    // A single failure is ignored, unless the step spent at least half of the run on it.
    boolean repeated =
        counted > 1 || (step != null && step.latency().max() / 1e9 >= window.seconds() / 2);
    double share = runs == 0 ? 0 : Math.min(1, (double) counted / runs);
    if (!repeated || share < MIN_FAILED_SHARE || allowed(name, share)) {
      return Optional.empty();
    }
    return Optional.of(
        "'%s' failed %s of %s, %s with %s. If that is expected, add the rule '%s: errors <= 100%%'."
            .formatted(
                name,
                Numbers.count(failed),
                Numbers.count(runs, "time"),
                errors.size() > 1 ? "most often" : "each time",
                errors.getFirst().kind(),
                name));
  }

  /**
   * Detects a hang in one scenario. {@link HangDetector} misses it while other scenarios succeed.
   */
  private Optional<String> hung(String name) {
    Stalls stalls = window.stalls(false).get(name);
    double seconds =
        stalls == null || window.scenarios().size() < 2
            ? 0
            : stalls.unanswered() / 1e9 / Math.max(1, totals.nodes.size());
    double share = Math.min(1, seconds / totals.secondsOf(name, ""));
    if (seconds < MIN_HANG_SECONDS || allowed(name, share)) {
      return Optional.empty();
    }
    return Optional.of(
        "The target hung in '%s': for %s, which is %s of the time, its scenario's users waited and got no answer."
            .formatted(name, Numbers.millis(seconds * 1000), Numbers.percent(share)));
  }

  /**
   * The step's own error rules decide, or else the overall ones. A rule limited to a stage can
   * allow the failures, but cannot forbid them.
   */
  private boolean allowed(String step, double share) {
    List<Rule> own =
        rules.stream()
            .filter(
                rule -> appliesTo(step, rule) && (rule.stage().isEmpty() || rule.holdsFor(share)))
            .toList();
    return (own.isEmpty() ? rules.stream().filter(Rule::replacesDefault) : own.stream())
        .allMatch(rule -> rule.holdsFor(share));
  }
}
