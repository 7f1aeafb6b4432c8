package dev.proofload.rules;

import dev.proofload.Result.ErrorCount;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.Collection;
import java.util.List;

/**
 * Detects periods in which no step succeeded while most users waited for a response. In a closed
 * model waiting users send nothing, so a hang of any length adds only a few errors (coordinated
 * omission).
 */
final class HangDetector {
  private static final double MIN_HANG_SECONDS = 5;

  private double secondsWithoutSuccess;
  private double longestWait;
  private long stuck;
  private int users;
  private double pastHangSeconds;
  private double longest;

  void add(Interval interval, int mostUsers) {
    users = mostUsers;
    Collection<Window> windows = interval.windows().values();
    List<Outcomes> steps = windows.stream().flatMap(window -> window.leafSteps().stream()).toList();
    boolean succeeded = steps.stream().anyMatch(step -> step.count() > step.failed());
    secondsWithoutSuccess += succeeded ? 0 : interval.seconds();
    long unanswered =
        windows.stream()
            .flatMap(window -> window.errors().stream())
            .filter(error -> error.kind().equals("timeout") || error.kind().equals("cut"))
            .mapToLong(ErrorCount::count)
            .sum();
    if (unanswered > 0) {
      stuck += Math.max(0, unanswered - steps.stream().mapToLong(Outcomes::excused).sum());
      steps.forEach(step -> longestWait = Math.max(longestWait, step.service().max() / 1e9));
    }
    longest = Math.max(longest, currentHangSeconds());
    if (succeeded) {
      pastHangSeconds += currentHangSeconds();
      secondsWithoutSuccess = 0;
      longestWait = 0;
      stuck = 0;
    }
  }

  /** The seconds of the hang that has not ended; 0 if there is none. */
  private double currentHangSeconds() {
    if (users == 0 || 2 * stuck < users) {
      return 0;
    }
    // A time without successes may be think time, so it is capped by how long users really waited.
    double seconds =
        Math.min(secondsWithoutSuccess, longestWait * Math.max(1, (double) stuck / users));
    return seconds >= MIN_HANG_SECONDS ? seconds : 0;
  }

  double seconds() {
    return pastHangSeconds + currentHangSeconds();
  }

  /**
   * Checks a hang that the latency percentiles do not show against the error rule. Arrivals on a
   * schedule would have failed for {@code hang time / measured time} of the run, so that is taken
   * as the error rate. A hang that never ended counts as 100%.
   */
  List<String> brokenRules(List<Rule> rules, Totals totals) {
    Window window = totals.window("");
    double shown = longest == 0 ? 0 : 2 * window.total().latency().percentiles(99)[0] / 1e9;
    if (totals.scheduled() || longest <= shown) {
      return List.of();
    }
    boolean lasting = currentHangSeconds() > shown;
    double share = lasting ? 1 : Math.min(1, seconds() / window.seconds());
    return rules.stream()
        .filter(rule -> rule.replacesDefault() && !rule.holdsFor(share))
        .map(
            rule ->
                lasting
                    ? "The target hung, and did not recover: for the last %s the users waited and no step succeeded."
                        .formatted(Numbers.millis(currentHangSeconds() * 1000))
                    : "The target hung: for %s the users waited and no step succeeded. That is %s of the time, which '%s' does not allow."
                        .formatted(Numbers.millis(seconds() * 1000), Numbers.percent(share), rule))
        .toList();
  }
}
