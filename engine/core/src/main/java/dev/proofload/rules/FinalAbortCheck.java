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
 * Judges a phase's abort rules at its end. A {@link AbortRule} sees only whole stretches while the
 * load runs, so it misses a run that is shorter than one, and the last stretch of any run.
 */
final class FinalAbortCheck {
  private static final double MIN_WINDOW_SHARE = 0.5;

  /** The totals from a time of the phase on. */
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

  /** What is true of the whole run is true of some stretch in it, so both are read. */
  List<MetricValue> read(Rule rule, Totals whole) {
    boolean addsUp =
        rule.metric() instanceof Rule.Metric.Counter counter
            && counter.per().isEmpty()
            && rule.isUpperLimit()
            && whole.window("").seconds() > AbortRule.windowSeconds(rule);
    Totals last = Objects.requireNonNull(rules.get(rule)).totals();
    // A load that ended early leaves only a part of that stretch, or only its slowest replies.
    Stream<MetricValue> lastWindow =
        last.window("").seconds() < MIN_WINDOW_SHARE * AbortRule.windowSeconds(rule)
            ? Stream.empty()
            : MetricValue.of(rule, last).stream().filter(MetricValue.Measured.class::isInstance);
    // A count over the whole run says nothing of one stretch, unless even that is within the limit.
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
