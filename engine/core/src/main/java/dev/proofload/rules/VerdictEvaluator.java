package dev.proofload.rules;

import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Result.RuleResult;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns a phase's totals into a verdict. {@code docs/reference/numbers.md} gives the order of the
 * steps.
 */
final class VerdictEvaluator {
  record Evaluation(Verdict verdict, String reason, List<RuleResult> rules) {}

  /** The cause of a broken rule, in rising order of evidence against the target. */
  private enum Blame {
    NOBODY,
    /** The rule could not be evaluated, so it neither passes nor counts against the target. */
    UNJUDGED,
    PROBE,
    GENERATOR,
    UNCLEAR,
    TARGET
  }

  private record RuleFinding(Rule rule, MetricValue reading, Blame blame) {}

  static final List<String> UNFINISHED_KINDS = List.of("cut", "missed");

  private final PhaseTotals phase;
  private final PhaseOutline outline;
  private final Totals totals;
  private final boolean stopped;

  private VerdictEvaluator(PhaseTotals phase, boolean stopped) {
    this.phase = phase;
    this.outline = phase.outline;
    this.totals = phase.totals;
    this.stopped = stopped;
  }

  /** {@code stopped} says whether the phase was interrupted or killed. */
  static Evaluation evaluate(PhaseTotals phase, boolean stopped) {
    return new VerdictEvaluator(phase, stopped).evaluate();
  }

  private Evaluation evaluate() {
    List<Rule> rules = new ArrayList<>(outline.rules().stream().map(Rule::parse).toList());
    if (rules.stream().noneMatch(Rule::replacesDefault)) {
      rules.add(Rule.DEFAULT);
    }
    List<RuleFinding> findings =
        Stream.concat(
                rules.stream().map(rule -> worst(rule, MetricValue.of(rule, totals))),
                phase.abortRules.rules().stream().map(this::checkAbortRule))
            .toList();
    List<RuleResult> results = findings.stream().map(this::result).toList();
    Optional<BacklogCheck.Shortfall> behind = phase.backlogCheck.find(outline, totals, stopped);
    FailingStepCheck failing = new FailingStepCheck(totals, rules);
    return firstReason(totals.sentences(Event.Kind.FAULT), Verdict.INVALID, results)
        .or(() -> firstReason(reasonsBlaming(Blame.GENERATOR, findings), Verdict.INVALID, results))
        .or(() -> firstReason(totals.sentences(Event.Kind.ABORTED), Verdict.FAIL, results))
        .or(() -> firstReason(reasonsBlaming(Blame.TARGET, findings), Verdict.FAIL, results))
        .or(() -> firstReason(tooFewUsers(), Verdict.INVALID, results))
        .or(() -> firstReason(reasonsBlaming(Blame.UNCLEAR, findings), Verdict.FAIL, results))
        .or(() -> firstReason(totals.hangs.brokenRules(rules, totals), Verdict.FAIL, results))
        .or(() -> firstReason(failing.reasons(true), Verdict.FAIL, results))
        .or(() -> behind.map(found -> fellBehind(found, results)))
        .or(
            () ->
                failing.reasons(false).stream()
                    .findFirst()
                    .map(
                        sentence ->
                            new Evaluation(
                                Verdict.INVALID,
                                sentence
                                    + " The generator itself could explain it: "
                                    + generatorProblem(),
                                results)))
        .or(() -> firstReason(reasonsBlaming(Blame.PROBE, findings), Verdict.INVALID, results))
        .or(() -> firstReason(PlanCoverage.untested(outline, totals), Verdict.INVALID, results))
        .or(() -> firstReason(reasonsBlaming(Blame.UNJUDGED, findings), Verdict.INVALID, results))
        .orElseGet(() -> new Evaluation(Verdict.PASS, passReason(findings), results));
  }

  private Evaluation fellBehind(BacklogCheck.Shortfall found, List<RuleResult> results) {

    return found.inTarget() && !totals.saturated()
        ? new Evaluation(Verdict.FAIL, "The target fell behind: " + found.sentence() + ".", results)
        : new Evaluation(
            Verdict.INVALID, "Only " + found.sentence() + generatorCouldExplain(), results);
  }

  private static Optional<Evaluation> firstReason(
      List<String> reasons, Verdict verdict, List<RuleResult> results) {
    return reasons.stream().findFirst().map(reason -> new Evaluation(verdict, reason, results));
  }

  private List<String> reasonsBlaming(Blame blame, List<RuleFinding> findings) {
    long others =
        findings.stream().filter(finding -> finding.blame().compareTo(Blame.UNJUDGED) > 0).count()
            - 1;
    return findings.stream()
        .filter(finding -> finding.blame() == blame)
        .map(
            f ->
                reason(f)
                    + (others > 0 ? " " + Numbers.count(others, "more rule") + " broke." : ""))
        .toList();
  }

  private RuleFinding checkAbortRule(Rule rule) {
    if (totals.facts(Event.Kind.ABORTED, Event.RULE).contains(rule.text())) {
      return new RuleFinding(
          rule, new MetricValue.Missing("it broke, and stopped the run"), Blame.TARGET);
    }
    List<MetricValue> readings = phase.abortRules.read(rule, totals);
    return readings.isEmpty()
        ? new RuleFinding(rule, new MetricValue.Missing("it held in each stretch"), Blame.NOBODY)
        : worst(rule, readings);
  }

  private RuleFinding worst(Rule rule, List<MetricValue> readings) {
    return readings.stream()
        .map(reading -> new RuleFinding(rule, reading, blame(rule, reading)))
        .reduce((a, b) -> b.blame().compareTo(a.blame()) > 0 ? b : a)
        .orElseThrow();
  }

  private Blame blame(Rule rule, MetricValue reading) {
    if (!(reading instanceof MetricValue.Measured value)) {
      return Blame.UNJUDGED;
    } else if (rule.holdsFor(value.actual())) {
      return Blame.NOBODY;
    } else if (rule.holdsFor(value.withoutGeneratorDelay())) {
      return Blame.GENERATOR;
    } else if (forcedGcExplains(rule, value.actual())) {
      return Blame.PROBE;
    } else if (!Double.isNaN(value.targetOnly()) && !rule.holdsFor(value.targetOnly())) {
      return Blame.TARGET;
    } else if (stoppingExplains(rule)) {
      return Blame.UNJUDGED;
    }
    boolean moreCpuCouldHelp =
        switch (rule.metric()) {
          case Metric.Counter counter -> false;
          case Metric.Rate rate -> rule.holdsFor(Double.POSITIVE_INFINITY);
          default -> rule.holdsFor(0);
        };
    return moreCpuCouldHelp && totals.saturated() ? Blame.GENERATOR : Blame.UNCLEAR;
  }

  /**
   * Stopping a run lowers rates and counts, and turns the arrivals that were due into missed ones.
   */
  private boolean stoppingExplains(Rule rule) {
    Outcomes iterations = totals.window(rule.stage()).iterations();
    return stopped
        && switch (rule.metric()) {
          case Metric.Errors errors -> iterations.cut() == 0;
          case Metric.Time time -> false;
          case Metric.Rate rate -> !rule.isUpperLimit();
          case Metric.Counter counter -> !rule.isUpperLimit();
        };
  }

  /**
   * Whether garbage collections forced by a probe could explain a broken latency rule. If the
   * longest pause is L and pauses take a fraction f of the time, at most about f of the requests
   * are delayed, each by at most L. That adds up to L to the maximum, L * f to the mean and L *
   * sqrt(f) to the standard deviation. It adds L to a percentile q only if 1 - q is at most f,
   * which is doubled as a margin.
   */
  private boolean forcedGcExplains(Rule rule, double actual) {
    if (!(rule.metric() instanceof Metric.Time time) || totals.forcedGcs.getCount() == 0) {
      return false;
    }
    double longest = totals.forcedGcs.getMax() * 1000;
    double met = totals.forcedGcs.getSum() / totals.window("").seconds();
    double added =
        switch (time.key()) {
          case "max" -> longest;
          case "mean" -> longest * met;
          case "stddev" -> longest * Math.sqrt(met);
          case "min" -> 0;
          default ->
              1 - Double.parseDouble("0." + time.key().substring(1)) <= 2 * met ? longest : 0;
        };
    return rule.holdsFor(actual - added);
  }

  private RuleResult result(RuleFinding finding) {
    return new RuleResult(
        finding.rule().text(),
        finding.reading() instanceof MetricValue.Measured value ? value.actual() : null,
        switch (finding.blame()) {
          case NOBODY -> Verdict.PASS;
          case UNJUDGED, PROBE, GENERATOR -> Verdict.INVALID;
          case UNCLEAR, TARGET -> Verdict.FAIL;
        },
        finding.reading().sentence());
  }

  private String reason(RuleFinding finding) {
    String broke = "'%s' broke: %s".formatted(finding.rule(), finding.reading().sentence());
    if (finding.blame() == Blame.UNJUDGED) {
      String early =
          finding.reading() instanceof MetricValue.Measured ? " when the run was stopped" : "";
      return "'%s' could not be judged: %s%s."
          .formatted(finding.rule(), finding.reading().sentence(), early);
    } else if (finding.blame() == Blame.GENERATOR) {
      return broke + generatorCouldExplain();
    } else if (finding.blame() == Blame.PROBE) {
      return broke
          + ", but the collections that a probe forced in the target could explain that. Add #gc=0 to the probe.";
    }
    return broke
        + (finding.rule().metric() instanceof Metric.Errors ? mostCommonError(finding.rule()) : "")
        + ".";
  }

  private String mostCommonError(Rule rule) {
    List<ErrorCount> errors = totals.window(rule.stage()).errors();
    return errors.stream()
        .filter(error -> rule.step().isEmpty() || rule.step().equals(error.step()))
        .max(Comparator.comparingLong(ErrorCount::count))
        .map(
            error ->
                (errors.size() > 1 ? ", most often" : ", each")
                    + (UNFINISHED_KINDS.contains(error.kind()) ? " " : " with ")
                    + error.kind())
        .orElse("");
  }

  private String generatorCouldExplain() {
    return ", but the generator itself could explain that: " + generatorProblem() + worstNode();
  }

  private String generatorProblem() {
    if (totals.saturated()) {
      return "it was %s busy. Give it more processors, or ask for less."
          .formatted(Numbers.percent(totals.busy()));
    }
    double paused = totals.paused() * 1000;
    double stalled = totals.gauge(Interval.STALLED).getSum() * 1000;
    double lag = totals.window("").lag().max() / 1e6;
    if (paused >= stalled && paused >= lag / 2) {
      return "it stood still for %s. Run it on a quieter machine."
          .formatted(Numbers.millis(paused));
    } else if (stalled >= lag) {
      return "users' own code held up its event loop for %s. Try --threads platform."
          .formatted(Numbers.millis(stalled));
    }
    return "it started work up to %s late. Add a --warmup, or start more users beforehand with --users."
        .formatted(Numbers.millis(lag));
  }

  private String worstNode() {
    Comparator<Result.Node> byDelay =
        Comparator.comparingDouble(
            node -> totals.saturated() ? node.busy() : node.pausedSeconds() * 1000 + node.lagMs());
    return totals.nodes.values().stream()
        .max(byDelay)
        .map(node -> " Node " + node.name() + " fared worst.")
        .orElse("");
  }

  private List<String> tooFewUsers() {
    List<String> reasons = new ArrayList<>();
    for (PhaseOutline.ScenarioOutline part : outline.scenarios()) {
      Samples held = totals.window("").held(part.name());
      Samples earlier = totals.heldInWarmup(part.name());
      if (held.count() == 0 && earlier.count() > 2L * part.cap()) {
        // The users got responses, but never cleared the warm-up's backlog.
        held = earlier;
      }
      // Little's law: users needed = arrival rate * time per iteration. One freeze of the target
      // delays each user once, so the mean leaves out as many of the longest times as there are
      // users.
      double millis =
          Math.max((double) held.percentiles(50)[0], held.meanWithoutLongest(part.cap())) / 1e6;
      double needed = part.peakRate() * millis / 1000;
      if (needed > part.cap()) {
        reasons.add(
            "%s at %s an iteration needs %s, and the cap is %s. Raise %s."
                .formatted(
                    Numbers.rate(part.peakRate()),
                    Numbers.millis(millis),
                    Numbers.count((long) Math.ceil(needed), "user"),
                    Numbers.count(part.cap()),
                    part.open() ? "--max-users" : "--pace and --users"));
      }
    }
    return reasons;
  }

  private String passReason(List<RuleFinding> rules) {
    Window window = totals.window("");
    Outcomes total = window.total();
    long failedIterations = window.iterations().failed();
    return "%s over %s, with p99 at %s and %s."
        .formatted(
            rules.size() == 1
                ? "'" + rules.getFirst().rule() + "' held"
                : rules.size() == 2 ? "Both rules held" : "All " + rules.size() + " rules held",
            Numbers.count(total.count(), "step"),
            Numbers.millis(total.latency().percentiles(99)[0] / 1e6),
            total.failed() > 0
                ? Numbers.count(total.failed()) + " failed"
                : failedIterations > 0
                    ? Numbers.count(failedIterations, "failed iteration")
                    : "none failed");
  }
}
