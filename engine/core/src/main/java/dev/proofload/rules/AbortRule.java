package dev.proofload.rules;

import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
import dev.proofload.spi.StopCondition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;

/** Checks a rule over a sliding window of measured time, to stop a failing run early. */
public final class AbortRule implements StopCondition {
  private static final double DEFAULT_SECONDS = 10;

  /** The window slides in this many steps, so that a long one costs no more than a short one. */
  private static final int SLICES = 10;

  private final Rule rule;
  private final double seconds;
  private final Deque<Totals> slidingWindows = new ArrayDeque<>();

  public AbortRule(Rule rule) {
    this.rule = rule;
    this.seconds = windowSeconds(rule);
  }

  /** How many seconds a rule looks back. */
  static double windowSeconds(Rule rule) {
    return rule.over().isZero() ? DEFAULT_SECONDS : rule.over().toNanos() / 1e9;
  }

  /** Returns an abort event if this interval completes a window in which the rule is broken. */
  @Override
  public Optional<Event> check(Interval interval) {
    if (interval.measured() == 0) {
      return Optional.empty();
    }
    if (slidingWindows.isEmpty() || coveredSeconds(slidingWindows.getLast()) >= seconds / SLICES) {
      slidingWindows.add(new Totals());
    }
    slidingWindows.forEach(each -> each.add(interval));
    if (coveredSeconds(slidingWindows.getFirst()) < seconds) {
      return Optional.empty();
    }
    Totals oldest = slidingWindows.removeFirst();
    Window window = oldest.window(rule.stage());
    // The error rate is failed / max(finished, active users). Otherwise long iterations that fail
    // early would abort the run before any other could finish.
    for (long ended = window.started().count(); ended < interval.users(); ended++) {
      window.cutWhileThinking();
    }
    for (MetricValue reading : MetricValue.of(rule, oldest)) {
      if (reading instanceof MetricValue.Measured value
          && !rule.holdsFor(value.actual())
          && !rule.holdsFor(value.withoutGeneratorDelay())) {
        return Optional.of(
            new Event(
                Event.Kind.ABORTED,
                "Stopped after %.0f s because '%s' broke: %s."
                    .formatted(interval.start() + interval.seconds(), rule, value.sentence()),
                Map.of(Event.RULE, rule.text())));
      }
    }
    return Optional.empty();
  }

  private static double coveredSeconds(Totals oldest) {
    return oldest.window("").seconds();
  }
}
