package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Rule;
import dev.proofload.figures.Event;
import dev.proofload.figures.Window;
import dev.proofload.spi.Lookout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;

/** Watches a rule over a sliding stretch of measured time, to stop a hopeless run early. */
public final class Tripwire implements Lookout {
  private static final double DEFAULT_SECONDS = 10;

  /** The stretch slides in this many steps, so that a long one costs no more than a short one. */
  private static final int SLICES = 10;

  private final Rule rule;
  private final double seconds;
  private final Deque<Totals> stretches = new ArrayDeque<>();

  public Tripwire(Rule rule) {
    this.rule = rule;
    this.seconds = stretchOf(rule);
  }

  /** How many seconds a rule looks back. */
  static double stretchOf(Rule rule) {
    return rule.over().isZero() ? DEFAULT_SECONDS : rule.over().toNanos() / 1e9;
  }

  /** The event that should stop the run, if this interval completes a stretch that breaks it. */
  @Override
  public Optional<Event> check(Interval interval) {
    if (interval.measured() == 0) {
      return Optional.empty();
    }
    if (stretches.isEmpty() || covered(stretches.getLast()) >= seconds / SLICES) {
      stretches.add(new Totals());
    }
    stretches.forEach(each -> each.add(interval));
    if (covered(stretches.getFirst()) < seconds) {
      return Optional.empty();
    }
    Totals stretch = stretches.removeFirst();
    Window window = stretch.window(rule.stage());
    // At first only the long iterations that fail have ended, so those under way count too.
    for (long ended = window.started().count(); ended < interval.users(); ended++) {
      window.cutWhileThinking();
    }
    for (Reading reading : Reading.of(rule, stretch)) {
      if (reading instanceof Reading.Value value
          && !rule.holdsFor(value.actual())
          && !rule.holdsFor(value.excused())) {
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

  private static double covered(Totals stretch) {
    return stretch.window("").seconds();
  }
}
