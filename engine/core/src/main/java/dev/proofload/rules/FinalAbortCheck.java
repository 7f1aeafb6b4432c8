package dev.proofload.rules;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Evaluates a phase's abort rules at its end. During the load an {@link AbortRule} sees only
 * complete windows, so it misses a run that is shorter than its window, and the last window of any
 * run.
 */
final class FinalAbortCheck {
  private static final double MIN_WINDOW_SHARE = 0.5;

  /** The totals since {@code from} seconds into the phase. */
  private record LastWindow(double from, Totals totals) {}

  private final Map<Rule, LastWindow> rules = new LinkedHashMap<>();

  FinalAbortCheck(PhaseOutline outline) {
    for (String text : outline.abortRules()) {
      Rule rule = Rule.parse(text);
      Totals totals = new Totals();
      totals.beginPhase(outline);
      rules.put(
          rule,
          new LastWindow(Math.floor(outline.length() - AbortRule.windowSeconds(rule)), totals));
    }
  }

  void add(Interval interval) {
    rules.values().stream()
        .filter(last -> interval.start() >= last.from())
        .forEach(last -> last.totals().add(interval));
  }

  Set<Rule> rules() {
    return rules.keySet();
  }

  /**
   * Reads the last window and the whole run. A rule that is broken over the whole run must be
   * broken in some window.
   */
  List<MetricValue> read(Rule rule, Totals whole) {
    boolean addsUp =
        rule.metric() instanceof Rule.Metric.Counter counter
            && counter.per().isEmpty()
            && rule.isUpperLimit()
            && whole.window("").seconds() > AbortRule.windowSeconds(rule);
    Totals last = Objects.requireNonNull(rules.get(rule)).totals();
    // If the load ended early, the last window is partial or holds only the slowest responses.
    Stream<MetricValue> lastWindow =
        last.window("").seconds() < MIN_WINDOW_SHARE * AbortRule.windowSeconds(rule)
            ? Stream.empty()
            : MetricValue.of(rule, last).stream().filter(MetricValue.Measured.class::isInstance);
    // A count over the whole run bounds each window's count, so it can prove a pass but not a fail.
    Stream<MetricValue> ofWhole =
        MetricValue.of(rule, whole).stream()
            .filter(
                reading ->
                    !(addsUp
                        && reading instanceof MetricValue.Measured value
                        && !rule.holdsFor(value.actual())));
    return Stream.concat(ofWhole, lastWindow).toList();
  }
}
