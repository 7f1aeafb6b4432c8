package dev.proofload.analysis.capacity;

import dev.proofload.Plan;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Samples;
import dev.proofload.rules.AbortRule;
import dev.proofload.rules.Rule;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.spi.StopCondition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Ends a trial once it can no longer meet a rule, or a backlog is growing. */
final class EarlyStop implements StopCondition {
  /** The least measured time that shows whether the target or the generator is at fault. */
  private static final double MIN_SECONDS = 2;

  private static final String BACKLOG_PREFIX = "A backlog was growing: ";
  private static final String START_DELAY_PREFIX = "Work waited ever longer to start: ";
  private static final String CANNOT_PASS_NOTE =
      "A trial ended early, since it could no longer pass.";

  private final List<AbortRule> abortRules;
  private final List<BacklogDetector> backlogDetectors;
  private double measuredSeconds;

  EarlyStop(Plan trial) {
    PhaseOutline outline = PhaseOutline.of(trial);
    double seconds =
        outline.scenarios().stream()
            .mapToDouble(PhaseOutline.ScenarioOutline::duration)
            .max()
            .orElseThrow();
    List<Rule> rules = new ArrayList<>(trial.rules().stream().map(Rule::parse).toList());
    if (rules.stream().noneMatch(Rule::replacesDefault)) {
      rules.add(Rule.DEFAULT);
    }
    abortRules =
        rules.stream().flatMap(r -> abortRuleFor(r, seconds).stream()).map(AbortRule::new).toList();
    // Short windows detect a gross overload in seconds. Long ones detect a slight overload before
    // the trial ends.
    double window = Math.clamp(Math.floor(seconds / 3.3), 1, 60);
    backlogDetectors = List.of(new BacklogDetector(1, 0.2), new BacklogDetector(window, 0.01));
  }

  /**
   * Whether a note only explains a trial's early stop, and so does not belong in the run's notes.
   */
  static boolean isEarlyStopNote(String note) {
    return note.equals(CANNOT_PASS_NOTE) || isStartDelayMessage(note);
  }

  static boolean isBacklogMessage(String sentence) {
    return sentence.startsWith(BACKLOG_PREFIX);
  }

  static boolean isStartDelayMessage(String sentence) {
    return sentence.startsWith(START_DELAY_PREFIX);
  }

  @Override
  public Optional<Event> check(Interval interval) {
    if (interval.measured() > 0) {
      measuredSeconds += interval.measured();
      backlogDetectors.forEach(detector -> detector.add(interval));
    }
    boolean broken =
        abortRules.stream().filter(abortRule -> abortRule.check(interval).isPresent()).count() > 0;
    // Only growing service time aborts the trial. The other cases stop it with a note, and the
    // verdict then decides whether the target or the generator is at fault.
    return describeGrowth(Outcomes::service)
        .map(how -> new Event(Event.Kind.ABORTED, BACKLOG_PREFIX + how + "."))
        .or(
            () ->
                describeGrowth(Outcomes::net)
                    .map(how -> Event.note(START_DELAY_PREFIX + how + ".")))
        .or(() -> Optional.of(Event.note(CANNOT_PASS_NOTE)).filter(note -> broken))
        .filter(event -> measuredSeconds >= MIN_SECONDS);
  }

  private Optional<String> describeGrowth(Function<Outcomes, Samples> times) {
    return backlogDetectors.stream()
        .flatMap(detector -> detector.describeGrowth(times).stream())
        .findFirst();
  }

  /**
   * Derives a rule on a short window that breaks only if {@code rule} must break for the whole
   * trial. At a steady rate, a window of w seconds holds w / T of the samples of a trial of T
   * seconds, so an error rate or a mean above limit × T / w in the window puts the trial above the
   * limit.
   */
  private static Optional<Rule> abortRuleFor(Rule rule, double trial) {
    if (!rule.holdsFor(Double.NEGATIVE_INFINITY)) {
      return Optional.empty();
    }
    double share = Math.min(1, MIN_SECONDS / trial);
    return switch (rule.metric()) {
      case Metric.Errors errors -> {
        double window = Math.max(MIN_SECONDS, 2 * rule.limit() * trial);
        yield Optional.of(overWindow(rule, errors, rule.limit() * trial / window, window));
      }
      case Metric.Time(String key) when key.equals("max") ->
          Optional.of(overWindow(rule, rule.metric(), rule.limit(), MIN_SECONDS));
      case Metric.Time(String key) when key.equals("mean") ->
          Optional.of(overWindow(rule, rule.metric(), rule.limit() / share, MIN_SECONDS));
      case Metric.Time(String key) when key.startsWith("p") -> {
        // A percentile q lets (1 - q) * T seconds' worth of samples exceed the limit. If the median
        // of a window twice that long exceeds it, the whole allowance is used up.
        double allowed = 1 - Double.parseDouble("0." + key.substring(1));
        double window = Math.max(MIN_SECONDS, 2 * allowed * trial);
        yield Optional.of(overWindow(rule, new Metric.Time("p50"), rule.limit(), window));
      }
      default -> Optional.empty();
    };
  }

  private static Rule overWindow(Rule rule, Metric metric, double limit, double seconds) {
    Duration window = Duration.ofSeconds((long) Math.ceil(seconds));
    return new Rule(
        rule.text(), rule.step(), metric, rule.comparison(), limit, rule.stage(), window);
  }
}
