package dev.proofload;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The verdict and metrics of a run or of one phase. As JSON it is {@code summary.json}.
 *
 * @param reason one sentence that explains the verdict
 * @param complete false if the run was interrupted, aborted or killed
 * @param seconds the measured time
 * @param total the leaf steps together
 * @param timers times that are not steps, such as connecting
 * @param tables the state tables that were driven
 * @param gauges what the probes measured on the target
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
      double stddev) {}

  /**
   * {@code scheduled = ok + failed + cut + missed}.
   *
   * @param cutThinking the cut iterations that were in think time, which are not errors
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

  /** A step's metrics. {@code count} includes the failures. */
  public record Step(
      String name,
      boolean group,
      long count,
      long failed,
      double rate,
      Latency latencyMs,
      Latency serviceMs) {}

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
   * The outcome of one rule.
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
   * @param deltaMs the longest call minus the shortest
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
      double selfMs) {}

  /**
   * The executions of one SQL statement, as the database counted them.
   *
   * @param sql without its literals
   * @param blocksHit those found in the database's cache; {@code blocksRead} were not
   */
  public record Statement(
      String sql, long count, double totalMs, long rows, long blocksHit, long blocksRead) {
    public Statement {
      Objects.requireNonNull(sql, "a statement has a text");
    }

    public Statement named(String text) {
      return new Statement(text, count, totalMs, rows, blocksHit, blocksRead);
    }

    /** Adds another's metrics {@code times} times; -1 subtracts them. */
    public Statement plus(Statement other, int times) {
      return new Statement(
          sql,
          count + times * other.count,
          Math.rint((totalMs + times * other.totalMs) * 1e6) / 1e6,
          rows + times * other.rows,
          blocksHit + times * other.blocksHit,
          blocksRead + times * other.blocksRead);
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
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Node> nodes) {
    public Generator {
      nodes = Objects.requireNonNullElse(nodes, List.of());
    }
  }

  /**
   * One node's share and health, over an interval or over a whole run. The warm-up's work is left
   * out.
   *
   * @param seconds the measured time for which it reported
   * @param users the most that were active at once
   * @param steps its leaf steps and missed arrivals, as in the run's total
   * @param timed how many of those have a latency
   * @param lagMs its longest delay in starting scheduled work
   * @param busy the share of its processors, or of its event loops, that it used
   */
  public record Node(
      String name,
      double seconds,
      int users,
      long iterations,
      long steps,
      long failed,
      long timed,
      double meanMs,
      double maxMs,
      double lagMs,
      double busy,
      double pausedSeconds,
      double heapMb,
      boolean lost) {}

  /**
   * Returns the same metrics with another verdict, such as that of a soak test. A run that is not
   * complete cannot pass, so it is invalid instead.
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

  /** The final result of a run: a pass becomes invalid if the run was cut short. */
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
