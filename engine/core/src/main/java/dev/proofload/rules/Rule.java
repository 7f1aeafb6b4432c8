package dev.proofload.rules;

import java.time.Duration;

/**
 * A condition on a result: {@code [STEP: ]METRIC < VALUE[ during STAGE]}.
 *
 * @param text as it was written
 * @param step the name of a step, timer, method or probe; {@link #EACH_STEP}; or empty for the
 *     whole run
 * @param limit in milliseconds, per second, or as a plain number or share
 * @param stage a stage's name, or empty for all of the measured time
 * @param over for a rule that stops a run, how far back it looks; otherwise zero
 */
public record Rule(
    String text,
    String step,
    Metric metric,
    Comparison comparison,
    double limit,
    String stage,
    Duration over) {

  public static final String EACH_STEP = "*";

  /** Applies unless a plan has its own unscoped rule on errors. */
  public static final Rule DEFAULT = parse("errors < 1%");

  /** What a rule reads. */
  public sealed interface Metric {
    /** A key of {@code latency_ms}. */
    record Time(String key) implements Metric {}

    /** The error rate. */
    record Errors() implements Metric {}

    /** A step's successes per second; unscoped, successful iterations per second. */
    record Rate() implements Metric {}

    /**
     * A counter or a probe's gauge; or a counter's ratio to another, when {@code per} is not empty.
     */
    record Counter(String name, String per) implements Metric {}
  }

  /** How the metric must compare with the limit. */
  public enum Comparison {
    BELOW,
    AT_MOST,
    ABOVE,
    AT_LEAST
  }

  public static Rule parse(String text) {
    return RuleParser.parse(text);
  }

  public boolean replacesDefault() {
    return metric instanceof Metric.Errors && step.isEmpty() && stage.isEmpty();
  }

  /** Whether lower values are better. */
  public boolean isUpperLimit() {
    return comparison == Comparison.BELOW || comparison == Comparison.AT_MOST;
  }

  public boolean holdsFor(double actual) {
    return switch (comparison) {
      case BELOW -> actual < limit;
      case AT_MOST -> actual <= limit;
      case ABOVE -> actual > limit;
      case AT_LEAST -> actual >= limit;
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
