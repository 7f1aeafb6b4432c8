package dev.proofload.rules;

import dev.proofload.Result.Latency;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Summaries;
import dev.proofload.metrics.Window;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The value of a rule's metric in some totals, or the reason why there is none. */
sealed interface MetricValue {
  Map<String, ToDoubleFunction<Latency>> LATENCY_METRICS = times();

  /** Says what was read, as in {@code p99 of login was 340 ms}. */
  String sentence();

  /** There is no value, so the rule cannot pass. */
  record Missing(String sentence) implements MetricValue {}

  /**
   * The value as measured, and two variants that tell whether the target or the generator caused
   * it.
   *
   * @param targetOnly the part caused by the target alone: service time, and errors in finished
   *     work; NaN if it cannot be told apart
   * @param withoutGeneratorDelay with the generator's own delays taken out
   */
  record Measured(double actual, double targetOnly, double withoutGeneratorDelay, String sentence)
      implements MetricValue {
    /** A value that was measured inside the target, which the generator cannot affect. */
    static Measured ofTarget(double actual, String sentence) {
      return new Measured(actual, actual, actual, sentence);
    }
  }

  /** A value for each step, timer, method or gauge that the rule covers, the worst first. */
  static List<MetricValue> of(Rule rule, Totals totals) {
    Window window = totals.window(rule.stage());
    List<MetricValue> readings = new ArrayList<>();
    if (rule.metric() instanceof Metric.Counter counter) {
      readings.addAll(CounterValues.of(rule, counter, totals));
    } else if (rule.step().isEmpty()) {
      readings.add(read(rule, "", window.iterations(), window.total(), totals));
    } else {
      window
          .steps()
          .forEach(
              (name, step) -> {
                if (covers(rule, name, step)) {
                  readings.add(read(rule, name, step, step, totals));
                }
              });
      if (readings.isEmpty()) {
        readings.addAll(TimerValues.of(rule, totals));
      }
    }
    if (readings.isEmpty()) {
      return List.of(
          new Missing(
              "no step '%s' ran (the steps that ran: %s)"
                  .formatted(rule.step(), Text.list(window.steps().keySet()))));
    }
    int worse = rule.isUpperLimit() ? -1 : 1;
    readings.sort(
        Comparator.comparingDouble(
            reading ->
                reading instanceof Measured value
                    ? worse * value.actual
                    : Double.NEGATIVE_INFINITY));
    return readings;
  }

  /** A name that is both a request's and a group's covers both. */
  private static boolean covers(Rule rule, String name, Outcomes step) {
    if (rule.step().equals(Rule.EACH_STEP)) {
      // With a count of 0, the step only waited in this window, and has nothing but a time.
      return step.count() > 0 || (rule.metric() instanceof Metric.Time && rule.isUpperLimit());
    }
    return name.equals(rule.step()) || name.equals(rule.step() + Window.GROUP_SUFFIX);
  }

  /** A latency statistic of some samples, in milliseconds. */
  static double millis(String key, Samples samples) {
    return LATENCY_METRICS
        .getOrDefault(key, Latency::max)
        .applyAsDouble(Summaries.latency(samples));
  }

  private static MetricValue time(String key, String step, Outcomes steps, StallCorrection stalls) {
    String of = step.isEmpty() ? "" : " of " + step;
    if (steps.latency().count() == 0) {
      return new Missing(
          steps.count() == 0
              ? "nothing was measured"
              : "there is no latency" + of + ", since every attempt failed");
    }
    double sampled = millis(key, steps.latency());
    double corrected = stalls.millis(key);
    return new Measured(
        Math.max(sampled, corrected),
        steps.service().count() == 0
            ? Double.NaN
            : Math.max(millis(key, steps.service()), corrected),
        Math.max(millis(key, steps.net()), corrected),
        corrected > sampled
            ? "all users were stalled for %s, which under a schedule makes %s%s %s (of what they sent, it was %s)"
                .formatted(
                    Numbers.millis(stalls.stalledMillis()),
                    key,
                    of,
                    Numbers.millis(corrected),
                    Numbers.millis(sampled))
            : key + of + " was " + Numbers.millis(sampled));
  }

  /** For one step, {@code iterations} and {@code steps} are both that step. */
  private static MetricValue read(
      Rule rule, String step, Outcomes iterations, Outcomes steps, Totals totals) {
    if (rule.metric() instanceof Metric.Time(String key)) {
      return time(key, step, steps, new StallCorrection(totals, step, rule.stage()));
    }
    Window window = totals.window(rule.stage());
    String of = step.isEmpty() ? "" : " of " + step;
    boolean wantsRate = rule.metric() instanceof Metric.Rate && !rule.holdsFor(0);
    if (iterations.count() + steps.count() == 0 && !wantsRate) {
      return new Missing("nothing was measured");
    }
    if (rule.metric() instanceof Metric.Errors) {
      // Iterations cut during think time count too. Failures end early, so the error rate would
      // otherwise be too high.
      long all = iterations.count() + (of.isEmpty() ? window.cutThinking() : 0);
      ToDoubleFunction<ToLongFunction<Outcomes>> without =
          left -> Math.max(share(steps, steps.count(), left), share(iterations, all, left));
      double actual = without.applyAsDouble(o -> 0);
      boolean bySteps = share(steps, steps.count(), o -> 0) == actual;
      return new Measured(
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
    double rate = iterations.rate(seconds);
    long lost = iterations.failed() - iterations.cut() - iterations.missed();
    boolean byErrors = lost > 0 && (rate == 0 || rule.holdsFor(rate + lost / seconds));
    return new Measured(
        rate,
        byErrors ? rate : Double.NaN,
        iterations.rate(Math.max(seconds - totals.paused(), 1e-9)),
        "the rate%s was %s"
            .formatted(of.isEmpty() ? " of successful iterations" : of, Numbers.rate(rate)));
  }

  /** The error rate without the {@code forgiven} failures. */
  private static double share(Outcomes outcomes, long all, ToLongFunction<Outcomes> forgiven) {
    return all == 0 ? 0 : (double) (outcomes.failed() - forgiven.applyAsLong(outcomes)) / all;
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
