package dev.proofload;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.metrics.MethodMetrics;
import dev.proofload.metrics.MethodName;
import dev.proofload.metrics.MethodTimes;
import dev.proofload.metrics.NodeMetrics;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Statements.Statement;
import dev.proofload.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a run or of one phase. As JSON it is {@code summary.json}.
 *
 * @param reason the verdict's cause, in a sentence
 * @param complete false if the run was interrupted, aborted or killed
 * @param seconds the measured time
 * @param total the leaf steps together
 * @param timers times that are not steps, such as connecting
 * @param tables the state tables that were driven
 * @param gauges what the probes saw of the target
 * @param notes what else a reader should know
 * @param phases a run's phases; empty in the result of a phase
 */
public record Result(
    int format,
    Verdict verdict,
    String reason,
    boolean complete,
    double seconds,
    int users,
    Iterations iterations,
    Step total,
    List<Step> steps,
    List<ErrorCount> errors,
    List<RuleResult> rules,
    Map<String, Long> counters,
    List<Timer> timers,
    List<Method> methods,
    List<Statement> statements,
    List<TableResult> tables,
    List<Gauge> gauges,
    Generator generator,
    List<String> notes,
    List<Result> phases) {

  /** The version of the run folder's files. */
  public static final int FORMAT = 1;

  /** Times in milliseconds; all 0 when there are no samples. */
  public record Latency(
      double min,
      double mean,
      double p50,
      double p75,
      double p90,
      double p95,
      double p99,
      double p999,
      double max,
      double stddev) {

    public static Latency of(Samples samples) {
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
  }

  /**
   * {@code scheduled = ok + failed + cut + missed}.
   *
   * @param cutThinking those of the cut that were thinking, which are no errors
   */
  public record Iterations(
      long scheduled,
      long ok,
      long failed,
      long cut,
      long cutThinking,
      long missed,
      double okRate,
      Latency latencyMs,
      Latency serviceMs) {}

  /** A step's figures. {@code count} includes the failures. */
  public record Step(
      String name,
      boolean group,
      long count,
      long failed,
      double rate,
      Latency latencyMs,
      Latency serviceMs) {

    public static Step of(String name, boolean group, Outcomes step, double seconds) {
      return new Step(
          name,
          group,
          step.count(),
          step.failed(),
          step.rate(seconds),
          Latency.of(step.latency()),
          Latency.of(step.service()));
    }
  }

  /** The errors of one kind in one step, with the first of them and the user who had it. */
  public record ErrorCount(
      String step,
      String kind,
      long count,
      String sample,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer user) {

    public ErrorCount plus(ErrorCount other) {
      return new ErrorCount(step, kind, count + other.count, sample, user);
    }
  }

  /**
   * How one rule came out.
   *
   * @param actual in milliseconds, per second, or as a share from 0 to 1; null with no samples
   */
  public record RuleResult(String rule, @Nullable Double actual, Verdict verdict, String reason) {}

  /** A time that is not a step. */
  public record Timer(String name, long count, Latency latencyMs) {}

  /**
   * One of the target's own methods.
   *
   * @param service its class
   * @param signature its parameters' types; null unless it is overloaded
   * @param count its calls, those that threw included
   * @param deltaMs the longest call less the shortest
   * @param totalMs the time inside it, with a recursive call counted once
   * @param selfMs the time inside it but outside the timed methods that it called
   */
  public record Method(
      String service,
      String method,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String signature,
      long count,
      long threw,
      Latency latencyMs,
      double deltaMs,
      double totalMs,
      double selfMs) {

    /** The methods that were called, the one with the most self time first. */
    public static List<Method> of(MethodMetrics methods) {
      return methods.all().entrySet().stream()
          .map(e -> of(e.getKey(), e.getValue()))
          .filter(method -> method.count() > 0)
          .sorted(Comparator.comparingDouble(Method::selfMs).reversed())
          .toList();
    }

    private static Method of(MethodName name, MethodTimes times) {
      Samples calls = times.latency();
      return new Method(
          name.service(),
          name.method(),
          name.signature().isEmpty() ? null : name.signature(),
          calls.count(),
          times.threw(),
          Latency.of(calls),
          (calls.max() - calls.min()) / 1e6,
          times.total() / 1e6,
          times.self() / 1e6);
    }

    public MethodName name() {
      return new MethodName(service, method, signature == null ? "" : signature);
    }
  }

  /** One of a probe's gauges in the measured time. {@code limit} is where its resource runs out. */
  public record Gauge(
      String probe,
      String name,
      double first,
      double min,
      double mean,
      double max,
      double last,
      @Nullable Double limit) {}

  /**
   * The generator's own health in the measured time.
   *
   * @param lagMs how late it started scheduled work for which a user was free
   * @param busy its mean load from 0 to 1: the greater of its processor use and its loops' use
   * @param limited whether it was so busy that it, and not the target, set the rate
   */
  public record Generator(
      Latency lagMs,
      double pausedSeconds,
      double stalledSeconds,
      double busy,
      double heapMb,
      boolean limited,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<NodeMetrics> nodes) {
    public Generator {
      nodes = Objects.requireNonNullElse(nodes, List.of());
    }
  }

  /**
   * The same figures under another verdict, as a kind of run gives it. A run that is not complete
   * cannot pass, so it is invalid instead.
   */
  public Result judged(
      Verdict verdict,
      String reason,
      boolean complete,
      List<RuleResult> rules,
      List<String> notes) {
    boolean unproven = verdict == Verdict.PASS && !complete;
    return new Result(
        format,
        unproven ? Verdict.INVALID : verdict,
        unproven ? reason + " Only a complete run can pass." : reason,
        complete,
        seconds,
        users,
        iterations,
        total,
        steps,
        errors,
        rules,
        counters,
        timers,
        methods,
        statements,
        tables,
        gauges,
        generator,
        notes,
        phases.stream().map(Result::concluded).toList());
  }

  /** This as a run's last word: invalid if it was passing when it was cut short. */
  public Result concluded() {
    return judged(verdict, reason, complete, rules, notes);
  }

  public boolean passed() {
    return verdict == Verdict.PASS;
  }

  /** Throws an {@link AssertionError} with the reason, unless the run completed and passed. */
  public void assertPassed() {
    if (!passed() || !complete) {
      throw new AssertionError((passed() ? "incomplete" : verdict) + ": " + reason);
    }
  }

  public Step step(String name) {
    return steps.stream()
        .filter(step -> step.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new NoSuchElementException(
                    "No step is named '%s'. These ran: %s"
                        .formatted(name, Text.list(steps.stream().map(Step::name).toList()))));
  }
}
