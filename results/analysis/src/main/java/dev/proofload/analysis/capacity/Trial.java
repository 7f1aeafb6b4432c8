package dev.proofload.analysis.capacity;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.PhaseLog;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.Rule;
import dev.proofload.store.Json;
import dev.proofload.text.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One rate, tried once. It fails only if the target is to blame, and is invalid otherwise. */
public record Trial(double rate, Verdict verdict, String reason, @JsonIgnore PhaseLog.Phase phase) {

  private static final double MAX_REST_SECONDS = 120;

  private static final Pattern ABANDONED = Pattern.compile("(?i)timed? ?out|HTTP 504|^cut$");

  static Trial of(PhaseLog.Phase phase) {
    // Rounds away the floating-point error from adding up the scenarios' rates.
    double rate = BigDecimal.valueOf(phase.level()).round(new MathContext(12)).doubleValue();
    Result result = phase.result();
    Optional<String> waited =
        result.notes().stream().filter(EarlyStop::isStartDelayMessage).findFirst();
    if (result.verdict() == Verdict.INVALID || (result.passed() && waited.isEmpty())) {
      return new Trial(rate, result.verdict(), result.reason(), phase);
    }
    int cap =
        phase.outline().scenarios().stream()
            .mapToInt(PhaseOutline.ScenarioOutline::cap)
            .min()
            .orElseThrow();
    String generatorCause = "";
    if (result.generator().limited()) {
      generatorCause =
          " The generator was %s busy: give it more processors."
              .formatted(Numbers.percent(result.generator().busy()));
    } else if (result.users() >= cap && !targetFailed(result)) {
      generatorCause =
          " Work waited for one of the %s: raise --max-users."
              .formatted(Numbers.count(cap, "user"));
    } else if (result.passed()) {
      generatorCause = " Start more users beforehand with --users.";
    }
    String reason = result.passed() ? waited.orElseThrow() : result.reason();
    return new Trial(
        rate,
        generatorCause.isEmpty() ? Verdict.FAIL : Verdict.INVALID,
        reason + generatorCause,
        phase);
  }

  /** Whether it would have failed even if no arrival had waited for a user. */
  private static boolean targetFailed(Result result) {
    return EarlyStop.isBacklogMessage(result.reason())
        || result.rules().stream()
            .filter(rule -> rule.verdict() == Verdict.FAIL)
            .anyMatch(rule -> failsOnServiceTime(Rule.parse(rule.rule()), result));
  }

  private static boolean failsOnServiceTime(Rule rule, Result result) {
    if (rule.metric() instanceof Rule.Metric.Time(String key)) {
      var steps =
          rule.step().isEmpty()
              ? Stream.of(result.total())
              : result.steps().stream()
                  .filter(s -> rule.step().equals(Rule.EACH_STEP) || rule.step().equals(s.name()));
      return steps.anyMatch(
          s -> !rule.holdsFor(Json.MAPPER.valueToTree(s.serviceMs()).path(key).asDouble()));
    }
    return rule.metric() instanceof Rule.Metric.Counter || result.iterations().failed() > 0;
  }

  public Result result() {
    return phase.result();
  }

  boolean passed() {
    return verdict == Verdict.PASS;
  }

  /** Its planned measured time. */
  double plannedSeconds() {
    return phase.outline().scenarios().getFirst().duration();
  }

  /** Successful iterations per second. */
  double throughput() {
    return result().iterations().okRate();
  }

  /**
   * How long to wait before the next trial. After an overload the target may still be working on
   * requests that timed out or were cut, so the wait includes twice the time that those should
   * take.
   */
  Duration recoveryTime() {
    if (passed()) {
      return Duration.ZERO;
    }
    long abandoned =
        result().errors().stream()
            .filter(error -> ABANDONED.matcher(error.kind()).find())
            .mapToLong(Result.ErrorCount::count)
            .sum();

    double drainSeconds = abandoned == 0 ? 0 : abandoned / Math.max(throughput(), rate / 16);
    double seconds = Math.min(MAX_REST_SECONDS, plannedSeconds() / 5 + 2 * drainSeconds);
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}
