package dev.proofload.analysis.compare;

import static java.time.Duration.ofSeconds;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.Verdict;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.ResultAggregator;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up a run with the figures that a test plants in it. */
final class RunBuilder {
  private static final Result BLANK = new ResultAggregator().result();

  private final long iterations;
  private final List<Result.Step> steps = new ArrayList<>();
  private final List<Result.Method> methods = new ArrayList<>();
  private final Map<String, Object> fields =
      new HashMap<>(Map.of("verdict", Verdict.PASS, "complete", true));
  private final Map<String, ServiceTimes> serviceTimes = new HashMap<>();
  private Plan plan = Plan.of(() -> user -> {}, Load.rate(100, ofSeconds(10)));
  private double rate = 100;

  RunBuilder(long iterations) {
    this.iterations = iterations;
  }

  static Release release(int runs, IntFunction<RunBuilder> each) {
    return new Release(
        "release", IntStream.range(0, runs).mapToObj(i -> each.apply(i).run()).toList());
  }

  static Comparison compare(RunBuilder reference, RunBuilder candidate) {
    return compare(1, i -> reference, i -> candidate);
  }

  static Comparison compare(
      int runs, IntFunction<RunBuilder> reference, IntFunction<RunBuilder> candidate) {
    return Comparison.of(
        release(runs, reference), release(runs, candidate), ComparisonCriteria.DEFAULT);
  }

  /** A log-normal's shape, with a deviation of about a fifth. */
  static Latency times(double median) {
    double[] at = {0.5, 1.02, 1, 1.14, 1.29, 1.39, 1.59, 1.86, 2, 0.21};
    double m = median;
    return new Latency(
        at[0] * m, at[1] * m, m, at[3] * m, at[4] * m, at[5] * m, at[6] * m, at[7] * m, at[8] * m,
        at[9] * m);
  }

  RunBuilder step(String name, double medianMs) {
    return step(name, iterations, 0, times(medianMs));
  }

  RunBuilder step(String name, long count, long failed, Latency times) {
    steps.add(new Result.Step(name, false, count, failed, rate, times, times));
    return this;
  }

  /** With the times of one call. */
  RunBuilder method(String name, long calls, double selfMs, double wholeMs) {
    Latency times = times(wholeMs / 1.02);
    methods.add(
        new Result.Method(
            "com.acme.Shop",
            name,
            null,
            calls,
            0,
            times,
            times.max() - times.min(),
            calls * wholeMs,
            calls * selfMs));
    return this;
  }

  RunBuilder users(int users, double rate) {
    plan = plan.load(load -> Load.users(users, ofSeconds(10)));
    this.rate = rate;
    return with("users", users);
  }

  /** With the generator paused for this share of the time. */
  RunBuilder paused(double share) {
    return with("seconds", 10.0)
        .with("generator", new Result.Generator(times(0), 10 * share, 0, 0, 0, false, List.of()));
  }

  RunBuilder serviceTimes(String step, double p5Ms, double variation) {
    serviceTimes.put(step, new ServiceTimes(new Estimate(p5Ms, p5Ms / 100, iterations), variation));
    return this;
  }

  RunBuilder load(Load load) {
    plan = plan.load(old -> load);
    return this;
  }

  RunBuilder require(String rule) {
    plan = plan.require(rule);
    return this;
  }

  /** Sets a component of the result. */
  RunBuilder with(String key, Object value) {
    fields.put(key, value);
    return this;
  }

  Release.ComparedRun run() {
    long count = steps.stream().mapToLong(Result.Step::count).sum();
    long failed = steps.stream().mapToLong(Result.Step::failed).sum();
    Latency whole =
        times(
            steps.stream().mapToDouble(s -> s.latencyMs().p50() * s.count()).sum()
                / Math.max(1, iterations));
    with("steps", steps).with("methods", methods);
    with("total", new Result.Step("total", false, count, failed, rate, whole, whole));
    with(
        "iterations",
        new Result.Iterations(
            iterations, iterations - failed, failed, 0, 0, 0, rate, whole, whole));
    return new Release.ComparedRun("run", "", PhaseOutline.of(plan), result(), false, serviceTimes);
  }

  /** By name, so that a new component of a result changes nothing here. */
  private Result result() {
    try {
      List<Object> values = new ArrayList<>();
      for (RecordComponent part : Result.class.getRecordComponents()) {
        values.add(fields.getOrDefault(part.getName(), part.getAccessor().invoke(BLANK)));
      }
      Class<?>[] types =
          Stream.of(Result.class.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      return Result.class.getConstructor(types).newInstance(values.toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a result", e);
    }
  }
}
