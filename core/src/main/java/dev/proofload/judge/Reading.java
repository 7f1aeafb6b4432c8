package dev.proofload.judge;

import dev.proofload.Result.Latency;
import dev.proofload.Rule;
import dev.proofload.Rule.Figure;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Samples;
import dev.proofload.figures.Window;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** What a rule's figure is in some totals, or why there is none. */
sealed interface Reading {
  Map<String, ToDoubleFunction<Latency>> TIMES = times();

  /** Says what was read, as in {@code p99 of login was 340 ms}. */
  String sentence();

  /** No figure, which no rule passes on. */
  record Missing(String sentence) implements Reading {}

  /**
   * A figure, three ways.
   *
   * @param target what the target alone answers for: service time, and errors in finished work; NaN
   *     if it cannot be told apart
   * @param excused with the generator's own delays taken out
   */
  record Value(double actual, double target, double excused, String sentence) implements Reading {}

  /** For each step that the rule covers, its reading; the worst first. */
  static List<Reading> of(Rule rule, Totals totals) {
    Window window = totals.window(rule.stage());
    if (rule.figure() instanceof Figure.Counter counter) {
      return List.of(counter(counter, window.counters()));
    }

    if (rule.step().isEmpty()) {
      return List.of(read(rule, "", window.iterations(), window.total(), totals));
    }
    Map<String, Outcomes> steps = window.steps();
    List<Reading> readings = new ArrayList<>();
    steps.forEach(
        (name, step) -> {
          if (rule.step().equals(Rule.EACH_STEP) || rule.step().equals(name)) {
            readings.add(read(rule, name, step, step, totals));
          }
        });
    if (readings.isEmpty()) {
      return List.of(
          new Missing(
              "no step '%s' ran (the steps that ran: %s)"
                  .formatted(rule.step(), Text.list(steps.keySet()))));
    }
    int worse = rule.holdsFor(Double.NEGATIVE_INFINITY) ? -1 : 1;
    readings.sort(
        Comparator.comparingDouble(
            reading ->
                reading instanceof Value value ? worse * value.actual : Double.NEGATIVE_INFINITY));
    return readings;
  }

  /** For one step, {@code iterations} and {@code steps} are both that step. */
  private static Reading read(
      Rule rule, String step, Outcomes iterations, Outcomes steps, Totals totals) {
    Window window = totals.window(rule.stage());
    String of = step.isEmpty() ? "" : " of " + step;
    boolean wantsRate = rule.figure() instanceof Figure.Rate && !rule.holdsFor(0);
    if (iterations.count() + steps.count() == 0 && !wantsRate) {
      return new Missing("nothing was measured");
    }
    if (rule.figure() instanceof Figure.Time(String key)) {
      if (steps.latency().count() == 0) {
        return new Missing("there is no latency" + of + ", since every attempt failed");
      }
      ToDoubleFunction<Samples> figure =
          samples -> TIMES.getOrDefault(key, Latency::max).applyAsDouble(Latency.of(samples));
      double actual = figure.applyAsDouble(steps.latency());
      return new Value(
          actual,
          steps.service().count() == 0 ? Double.NaN : figure.applyAsDouble(steps.service()),
          figure.applyAsDouble(steps.net()),
          key + of + " was " + Numbers.millis(actual));
    }
    if (rule.figure() instanceof Figure.Errors) {
      // Failures end early, so leaving out those who still think would inflate their share.
      long all = iterations.count() + (of.isEmpty() ? window.cutThinking() : 0);
      ToDoubleFunction<ToLongFunction<Outcomes>> without =
          left -> Math.max(share(steps, steps.count(), left), share(iterations, all, left));
      double actual = without.applyAsDouble(o -> 0);
      boolean bySteps = share(steps, steps.count(), o -> 0) == actual;
      return new Value(
          actual,
          without.applyAsDouble(o -> o.cut() + o.missed()),
          without.applyAsDouble(Outcomes::excused),
          "%s of %s%s failed (%s)"
              .formatted(
                  Numbers.count((bySteps ? steps : iterations).failed()),
                  Numbers.count(
                      bySteps ? steps.count() : all,
                      !of.isEmpty() ? "run" : bySteps ? "step" : "iteration"),
                  of,
                  Numbers.percent(actual)));
    }
    double seconds = step.isEmpty() ? window.seconds() : totals.secondsOf(step, rule.stage());
    if (seconds <= 0) {
      return new Missing("no time was measured");
    }
    double rate = iterations.begun() / seconds;
    // A step's rate has its failures in it, and that of the iterations does not.
    long lost = of.isEmpty() ? iterations.failed() - iterations.cut() - iterations.missed() : 0;
    boolean byErrors = lost > 0 && (rate == 0 || rule.holdsFor(rate + lost / seconds));
    return new Value(
        rate,
        byErrors ? rate : Double.NaN,
        iterations.begun() / Math.max(seconds - totals.paused(), 1e-9),
        "the rate%s was %s"
            .formatted(of.isEmpty() ? " of successful iterations" : of, Numbers.rate(rate)));
  }

  /** The failed share, with some of the failures forgiven. */
  private static double share(Outcomes outcomes, long all, ToLongFunction<Outcomes> forgiven) {
    return all == 0 ? 0 : (double) (outcomes.failed() - forgiven.applyAsLong(outcomes)) / all;
  }

  private static Reading counter(Figure.Counter figure, Map<String, Long> counters) {
    boolean ratio = !figure.per().isEmpty();
    Long amount = counters.get(figure.name());
    Long per = ratio ? counters.get(figure.per()) : Long.valueOf(1);
    if (amount == null || per == null) {
      return new Missing(
          "nothing counted '%s' (the counters: %s; count 0 to make one known)"
              .formatted(
                  amount == null ? figure.name() : figure.per(), Text.list(counters.keySet())));
    } else if (per == 0) {
      return new Missing(figure.per() + " was 0, so there is no ratio");
    }
    double actual = (double) amount / per;
    return new Value(
        actual,
        Double.NaN,
        actual,
        ratio
            ? "%s / %s was %s (%s / %s)"
                .formatted(
                    figure.name(),
                    figure.per(),
                    Numbers.figure(actual),
                    Numbers.count(amount),
                    Numbers.count(per))
            : figure.name() + " was " + Numbers.count(amount));
  }

  private static Map<String, ToDoubleFunction<Latency>> times() {
    Map<String, ToDoubleFunction<Latency>> times = new LinkedHashMap<>();
    times.put("min", Latency::min);
    times.put("mean", Latency::mean);
    times.put("p50", Latency::p50);
    times.put("p75", Latency::p75);
    times.put("p90", Latency::p90);
    times.put("p95", Latency::p95);
    times.put("p99", Latency::p99);
    times.put("p999", Latency::p999);
    times.put("max", Latency::max);
    times.put("stddev", Latency::stddev);
    return times;
  }
}
