package dev.proofload.rules;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.ScenarioCounts;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Detects a schedule that was not met: too few iterations finished, and the backlog kept growing.
 */
final class BacklogCheck {
  private static final double MIN_SERVED_SHARE = 0.9;

  /** Latency must rise by more than this factor to count as growth. */
  private static final double MIN_GROWTH_FACTOR = 1.03;

  private static final int LAST_INTERVALS = 3;

  /** A shortfall, and whether the backlog grew even without the generator's own delays. */
  record Shortfall(String sentence, boolean inTarget) {}

  /** A step's times in some intervals. */
  private record Waits(long count, double mean, long max) {
    static Waits of(Samples samples) {
      return new Waits(samples.count(), samples.mean(), samples.max());
    }

    Waits plus(Waits other) {
      long all = count + other.count;
      return new Waits(
          all, mean + (other.mean - mean) * other.count / all, Math.max(max, other.max));
    }

    /**
     * The maximum must rise too. Only slow work outlasts the load, so the mean rises even with no
     * backlog.
     */
    boolean exceed(List<Waits> before) {
      return mean > MIN_GROWTH_FACTOR * before.getLast().mean
          && before.stream().allMatch(earlier -> max > MIN_GROWTH_FACTOR * earlier.max);
    }
  }

  /** Latency with and without the generator's delays. */
  private record Times(Waits latency, Waits net) {
    Times plus(Times other) {
      return new Times(latency.plus(other.latency), net.plus(other.net));
    }
  }

  /** For each step, its last intervals under one scenario's load, and all intervals after that. */
  private record FinalLatencies(Map<String, Deque<Times>> atTheEnd, Map<String, Times> afterwards) {
    void addUnderLoad(String step, Times times) {
      Deque<Times> last = atTheEnd.computeIfAbsent(step, name -> new ArrayDeque<>());
      last.add(times);
      if (last.size() > LAST_INTERVALS) {
        last.remove();
      }
    }
  }

  private final Map<String, FinalLatencies> endings = new HashMap<>();

  void add(PhaseOutline outline, Interval interval) {
    boolean anyLoad =
        interval.windows().values().stream().mapToDouble(Window::seconds).sum()
            > 0.999 * interval.seconds();
    Map<String, Times> steps = new HashMap<>();
    interval
        .merged()
        .steps()
        .forEach(
            (name, step) -> {
              if (step.latency().count() > 0) {
                steps.put(name, new Times(Waits.of(step.latency()), Waits.of(step.net())));
              }
            });
    for (PhaseOutline.ScenarioOutline part : outline.scenarios()) {
      FinalLatencies ending = ending(part);
      if (anyLoad
          && interval.start() + 0.999 * interval.seconds() <= part.warmup() + part.duration()) {
        steps.forEach(ending::addUnderLoad);
      } else {
        steps.forEach((name, times) -> ending.afterwards().merge(name, times, Times::plus));
      }
    }
  }

  private FinalLatencies ending(PhaseOutline.ScenarioOutline part) {
    return endings.computeIfAbsent(
        part.name(), name -> new FinalLatencies(new HashMap<>(), new HashMap<>()));
  }

  /**
   * A {@code stopped} run drops its backlog, so its missed iterations are no evidence of growth.
   */
  Optional<Shortfall> find(PhaseOutline outline, Totals totals, boolean stopped) {
    Window window = totals.window("");

    for (PhaseOutline.ScenarioOutline part : outline.scenarios()) {
      ScenarioCounts counts = window.scenarios().get(part.name());
      boolean abandoned =
          !stopped
              && window.errors().stream()
                  .anyMatch(
                      error ->
                          VerdictEvaluator.UNFINISHED_KINDS.contains(error.kind())
                              && totals.shareScenario(part.name(), error.step()));
      // The + 1 allows for one iteration that is still in flight at the end.
      if (part.peakRate() > 0
          && counts != null
          && counts.served() + 1 < MIN_SERVED_SHARE * counts.iterations()
          && (abandoned || grew(part, totals, Times::latency))) {
        double seconds = totals.secondsOf(part.name(), "");
        boolean paused =
            counts.served()
                    >= MIN_SERVED_SHARE * counts.iterations() * (1 - totals.paused() / seconds)
                && totals.paused() > 0;
        return Optional.of(
            new Shortfall(
                "%s of the %s asked for%s got done (%s), and the backlog was still growing"
                    .formatted(
                        Numbers.rate(counts.served() / seconds),
                        Numbers.rate(counts.iterations() / seconds),
                        outline.scenarios().size() > 1 ? " in '" + part.name() + "'" : "",
                        Numbers.percent((double) counts.served() / counts.iterations())),
                !paused && (abandoned || grew(part, totals, Times::net))));
      }
    }
    return Optional.empty();
  }

  /**
   * For a step that first ended after the load: whether it was queued, and not just always slow.
   */
  private static boolean heldBack(Outcomes step, Window window) {
    double extraSeconds = (step.net().max() - step.service().min()) / 1e9;
    return extraSeconds > Math.max(1, window.seconds() / 2);
  }

  /** Whether a step that fell behind took longer after the load than at its end. */
  private boolean grew(
      PhaseOutline.ScenarioOutline part, Totals totals, Function<Times, Waits> time) {
    Window window = totals.window("");
    FinalLatencies ending = ending(part);
    return window.steps().entrySet().stream()
        .filter(step -> totals.shareScenario(part.name(), step.getKey()))
        .anyMatch(
            step -> {
              Deque<Times> before = ending.atTheEnd().get(step.getKey());
              Times after = ending.afterwards().get(step.getKey());
              return after != null
                  && step.getValue().completed() < 0.95 * step.getValue().count()
                  && (before == null
                      ? heldBack(step.getValue(), window)
                      : time.apply(after).exceed(before.stream().map(time).toList()));
            });
  }
}
