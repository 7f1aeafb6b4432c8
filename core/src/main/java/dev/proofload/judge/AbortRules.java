package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Rule;
import dev.proofload.figures.Outline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges a phase's abort rules at its end. A {@link Tripwire} sees only whole stretches while the
 * load runs, so it misses a run that is shorter than one, and the last stretch of any run.
 */
final class AbortRules {
  private static final double MOST_OF_A_STRETCH = 0.5;

  /** The totals from a time of the phase on. */
  private record LastStretch(double from, Totals totals) {}

  private final Map<Rule, LastStretch> rules = new LinkedHashMap<>();

  AbortRules(Outline outline) {
    for (String text : outline.abortRules()) {
      Rule rule = Rule.parse(text);
      Totals totals = new Totals();
      totals.begin(outline);
      rules.put(
          rule, new LastStretch(Math.floor(outline.length() - Tripwire.stretchOf(rule)), totals));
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
  List<Reading> read(Rule rule, Totals whole) {
    boolean addsUp =
        rule.figure() instanceof Rule.Figure.Counter counter
            && counter.per().isEmpty()
            && rule.isUpperLimit()
            && whole.window("").seconds() > Tripwire.stretchOf(rule);
    Totals last = Objects.requireNonNull(rules.get(rule)).totals();
    // A load that ended early leaves only a part of that stretch, or only its slowest replies.
    Stream<Reading> lastStretch =
        last.window("").seconds() < MOST_OF_A_STRETCH * Tripwire.stretchOf(rule)
            ? Stream.empty()
            : Reading.of(rule, last).stream().filter(Reading.Value.class::isInstance);
    // A count over the whole run says nothing of one stretch, unless even that is within the limit.
    Stream<Reading> ofWhole =
        Reading.of(rule, whole).stream()
            .filter(
                reading ->
                    !(addsUp
                        && reading instanceof Reading.Value value
                        && !rule.holdsFor(value.actual())));
    return Stream.concat(ofWhole, lastStretch).toList();
  }
}
