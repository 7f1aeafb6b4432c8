package dev.proofload.metrics;

import dev.proofload.Result.Latency;
import dev.proofload.Result.Method;
import dev.proofload.Result.Step;
import java.util.Comparator;
import java.util.List;

/** Turns recorded metrics, in nanoseconds, into the records of a result, in milliseconds. */
public final class Summaries {
  private Summaries() {}

  public static Latency latency(Samples samples) {
    long[] at = samples.percentiles(50, 75, 90, 95, 99, 99.9);
    return new Latency(
        samples.min() / 1e6,
        Math.rint(samples.mean()) / 1e6,
        at[0] / 1e6,
        at[1] / 1e6,
        at[2] / 1e6,
        at[3] / 1e6,
        at[4] / 1e6,
        at[5] / 1e6,
        samples.max() / 1e6,
        Math.rint(samples.deviation()) / 1e6);
  }

  public static Step step(String name, boolean group, Outcomes step, double seconds) {
    return new Step(
        name,
        group,
        step.count(),
        step.failed(),
        step.rate(seconds),
        latency(step.latency()),
        latency(step.service()));
  }

  /** The methods that were called, the one with the most self time first. */
  public static List<Method> methods(MethodMetrics methods) {
    return methods.all().entrySet().stream()
        .map(e -> method(e.getKey(), e.getValue()))
        .filter(method -> method.count() > 0)
        .sorted(Comparator.comparingDouble(Method::selfMs).reversed())
        .toList();
  }

  private static Method method(MethodName name, MethodTimes times) {
    Samples calls = times.latency();
    return new Method(
        name.service(),
        name.method(),
        name.signature().isEmpty() ? null : name.signature(),
        calls.count(),
        times.threw(),
        latency(calls),
        (calls.max() - calls.min()) / 1e6,
        times.total() / 1e6,
        times.self() / 1e6);
  }
}
