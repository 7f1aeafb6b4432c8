package dev.proofload.rules;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.MethodName;
import dev.proofload.metrics.MethodTimes;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.stream.Stream;

/** Reads a rule's value from a protocol's timer or from one of the target's methods. */
final class TimerValues {
  private TimerValues() {}

  /** Empty if nothing has the rule's name. */
  static List<MetricValue> of(Rule rule, Totals totals) {
    Window window = totals.window(rule.stage());
    Samples timer = window.timers().get(rule.step());
    if (timer != null) {
      return List.of(timer(rule, timer, totals));
    }
    return window.methods().all().entrySet().stream()
        .filter(
            method ->
                matchesMethod(rule.step(), method.getKey())
                    && method.getValue().latency().count() > 0)
        .map(method -> method(rule, method.getKey(), method.getValue(), window.seconds()))
        .toList();
  }

  /** The package may be left out, and with no parameters a name covers each overload. */
  private static boolean matchesMethod(String written, MethodName method) {
    return Stream.of(method.toString(), method.service() + "." + method.method())
        .anyMatch(name -> ("." + name).endsWith("." + written) && written.contains("."));
  }

  private static MetricValue timer(Rule rule, Samples samples, Totals totals) {
    if (!(rule.metric() instanceof Metric.Time(String key))) {
      return new MetricValue.Missing("%s is a timer, which has only times".formatted(rule.step()));
    }
    double actual = MetricValue.millis(key, samples);
    // A generator pause lengthens only the samples that overlap it, which are the slowest.
    double pause = Math.max(0, totals.gauge(Interval.PAUSED).getMax()) * 1000;
    double excused = Math.max(actual - pause, Math.min(actual, MetricValue.millis("p50", samples)));
    return new MetricValue.Measured(
        actual,
        excused,
        excused,
        "%s of %s was %s".formatted(key, rule.step(), Numbers.millis(actual)));
  }

  private static MetricValue method(Rule rule, MethodName name, MethodTimes times, double seconds) {
    long calls = times.latency().count();
    if (rule.metric() instanceof Metric.Time(String key)) {
      double actual = MetricValue.millis(key, times.latency());
      return MetricValue.Measured.ofTarget(
          actual, "%s of %s was %s".formatted(key, name, Numbers.millis(actual)));
    } else if (rule.metric() instanceof Metric.Errors) {
      double share = (double) times.threw() / calls;
      return MetricValue.Measured.ofTarget(
          share,
          "%s of %s of %s threw (%s)"
              .formatted(
                  Numbers.count(times.threw()),
                  Numbers.count(calls, "call"),
                  name,
                  Numbers.percent(share)));
    }
    double rate = (calls - times.threw()) / Math.max(seconds, 1e-9);
    return new MetricValue.Measured(
        rate, Double.NaN, rate, "the rate of %s was %s".formatted(name, Numbers.rate(rate)));
  }
}
