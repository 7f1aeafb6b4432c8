package dev.proofload.engine;

import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.engine.ExpectedMetrics.Range;
import dev.proofload.engine.RandomCase.Call;
import dev.proofload.engine.RandomCase.FaultKind;
import dev.proofload.engine.RandomCase.Limit;
import dev.proofload.engine.RandomCase.Script;
import dev.proofload.engine.ServerRecord.Outcome;
import dev.proofload.engine.ServerRecord.Period;
import dev.proofload.engine.ServerRecord.Work;
import dev.proofload.engine.SimulatedServer.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds one phase's result against what the server saw. It demands a verdict only where every fair
 * reading of the log gives the same one.
 */
final class VerdictOracle {
  /** Cases with the same {@code kind} are listed together. */
  record Disagreement(String kind, String detail) {}

  private static final Limit DEFAULT = new Limit("", "errors", 0.01, "", false, true);

  private final RandomCase given;
  private final ServerRecord record;
  private final Result phase;
  private final Result run;
  private final boolean healthy;
  private final List<Disagreement> found = new ArrayList<>();

  private VerdictOracle(RandomCase given, int index, Log log, Result run) {
    this.given = given;
    this.run = run;
    record = new ServerRecord(given, log);
    phase = run.phases().get(index);
    healthy = given.fault().trouble() == FaultKind.NONE || given.fault().phase() != index;
  }

  static List<Disagreement> check(RandomCase given, List<Log> logs, Result run) {
    List<Disagreement> found = new ArrayList<>();
    for (int i = 0; i < run.phases().size(); i++) {
      found.addAll(new VerdictOracle(given, i, logs.get(i), run).check());
    }
    List<String> rows = logs.stream().flatMap(log -> log.rows.stream()).toList();
    if (Set.copyOf(rows).size() < rows.size()) {
      found.add(new Disagreement("a row was used twice", rows.toString()));
    }
    long counted = run.phases().stream().mapToLong(phase -> phase.total().count()).sum();
    if (run.total().count() != counted) {
      found.add(new Disagreement("the run is not the sum of its phases", run.reason()));
    }
    if (run.passed() && !run.phases().stream().allMatch(Result::passed)) {
      found.add(new Disagreement("false pass: a phase did not pass", run.reason()));
    }
    return found;
  }

  private List<Disagreement> check() {
    double end = record.period("").until();
    boolean aborted = !phase.complete() && limits().anyMatch(Limit::aborts);
    if (Math.min(record.stopped, record.ranOut) < Double.POSITIVE_INFINITY
        || (aborted && phase.seconds() < record.period("").seconds())
        || (aborted && phase.verdict() == Verdict.FAIL)) {
      checkEarlyEnd(end);
    } else {
      checkMetrics();
      limits().forEach(this::checkRule);
      checkOverload();
      steps("*").forEach(this::checkFailingStep);
      checkHealthy();
    }
    return found;
  }

  private void checkMetrics() {
    expect(record.unasked == 0, "work started that was not due", record.unasked + " iterations");
    ExpectedMetrics all = expected("", "");
    Result.Iterations counted = phase.iterations();
    agree("seconds", phase.seconds(), Range.of(record.period("").seconds()));
    agree("scheduled iterations", counted.scheduled(), all.iterations(work -> true));
    agree("ok iterations", counted.ok(), all.iterations(work -> work.outcome() == Outcome.OK));
    agree(
        "failed, cut and missed iterations",
        counted.failed() + counted.cut() - counted.cutThinking() + counted.missed(),
        all.iterations(Work::failed));
    agree("rate of iterations", counted.okRate(), all.of("rate"));
    checkStep(phase.total(), all);
    for (String step : steps("*").toList()) {
      ExpectedMetrics truth = expected(step, "");
      phase.steps().stream()
          .filter(row -> row.name().equals(step))
          .findFirst()
          .ifPresentOrElse(
              row -> checkStep(row, truth),
              () -> {
                agree("count of a step with no row", 0, truth.requests(work -> true));
                agree("max of a step with no row", 0, truth.of("max"));
              });
    }
  }

  private void checkStep(Result.Step row, ExpectedMetrics truth) {
    String of = row.name().equals("total") ? " of the total" : " of a step";
    agree("count" + of, row.count(), truth.requests(work -> true));
    agree("failures" + of, row.failed(), truth.requests(Work::failed));
    agree("rate" + of, row.rate(), truth.requestRate());
    agree("max" + of, row.latencyMs().max(), truth.of("max"));
  }

  private void checkRule(Limit limit) {
    String why = "";
    for (String step : steps(limit.step()).toList()) {
      ExpectedMetrics truth = expected(step, limit.stage());
      Range range = truth.of(limit.figure());
      if (!limit.holdsFor(range.least()) && !limit.holdsFor(range.most())) {
        why = limit.figure() + (limit.aborts() ? " in an abort rule" : "");
      } else if (stallBreaks(limit, step, truth)) {
        why = "a percentile in a stall";
      }
    }
    if (!why.isEmpty()) {
      expect(!phase.passed(), "false pass: " + why, limit + " broke");
      boolean shownAsHeld =
          run.rules().stream()
              .anyMatch(
                  row -> row.rule().equals(limit.toString()) && row.verdict() == Verdict.PASS);
      expect(phase.passed() || !shownAsHeld, "shown as held: " + why, limit + " broke");
    }
  }

  /** Under a schedule too, such requests would give up before they broke the limit. */
  private static boolean timesOutWithin(RandomCase.Script script, Limit limit) {
    return script.timeout().isPositive() && script.timeout().toMillis() <= limit.value();
  }

  /** The stall must last two seconds, and cover twice the share that the percentile allows. */
  private boolean stallBreaks(Limit limit, String step, ExpectedMetrics truth) {
    String frozen = given.fault().step();
    if (!limit.figure().startsWith("p")
        || given.fault().trouble() != FaultKind.FREEZE
        || !(frozen.isEmpty() || frozen.equals(step))
        || given.scripts().stream()
            .anyMatch(
                it ->
                    (it.scheduled() || timesOutWithin(it, limit))
                        && (step.isEmpty() || it.has(step)))) {
      return false;
    }
    double allowed = 1 - Integer.parseInt(limit.figure().substring(1)) / 100.0;
    return truth.stalledShare(2000) > 0
        && truth.stalledShare(limit.value()) > Math.min(2 * allowed, 0.8) + 0.1;
  }

  /**
   * Under 80% was done, the backlog grew in each later quarter, and the fault lasted to the end.
   */
  private void checkOverload() {
    Period measured = record.period("");
    double firstRequest = record.iterations.stream().mapToDouble(Work::start).min().orElse(0);
    for (Script script : given.scripts()) {
      List<Work> all = record.iterations.stream().filter(it -> it.script().equals(script)).toList();
      double usual = (double) script.usual().toMillis();
      long asked = all.stream().filter(work -> measured.holds(work.due())).count();
      long done =
          all.stream()
              .filter(
                  work -> work.end() >= measured.from() && work.end() < measured.until() + usual)
              .count();
      boolean growing =
          given.fault().trouble() != FaultKind.SLOW_DOWN
              && given.fault().until().toMillis() + firstRequest > measured.until();
      for (int quarter = 1; quarter < 4; quarter++) {
        double at = measured.from() + quarter * measured.seconds() * 250;
        growing &= backlog(all, at + measured.seconds() * 250) > backlog(all, at) + 1;
      }
      if (script.scheduled() && growing && done < 0.8 * asked) {
        expect(!phase.passed(), "false pass: overload", done + " done of " + asked);
      }
    }
  }

  private static long backlog(List<Work> all, double at) {
    return all.stream().filter(work -> work.due() < at && work.end() >= at).count();
  }

  private void checkFailingStep(String step) {
    ExpectedMetrics truth = expected(step, "");
    boolean ruled =
        limits()
            .anyMatch(
                it ->
                    it.figure().equals("errors")
                        && !it.step().isEmpty()
                        && steps(it.step()).anyMatch(step::equals));
    if (!ruled && truth.requests(Work::failed).least() >= 5 && truth.of("errors").least() > 0.6) {
      expect(!phase.passed(), "false pass: a step mostly failed", step);
    }
  }

  private void checkHealthy() {
    if (healthy && enoughUsers() && limits().allMatch(this::surelyHolds)) {
      expect(phase.passed(), "a healthy server did not pass", "every rule held");
    } else if (healthy && given.limits().stream().allMatch(it -> it.figure().equals("errors"))) {
      expect(phase.verdict() != Verdict.FAIL, "false fail: too few users", "");
    }
  }

  private boolean surelyHolds(Limit limit) {
    boolean groups = limit.step().equals("*") && given.scripts().stream().anyMatch(Script::mix);
    return (limit.lenient() || !(groups || limit.aborts()))
        && steps(limit.step())
            .map(step -> expected(step, limit.stage()).of(limit.figure()))
            .allMatch(range -> limit.holdsFor(range.least()) && limit.holdsFor(range.most()));
  }

  /** The log cannot say where such a run's measured time ends, so less of it is checked. */
  private void checkEarlyEnd(double end) {
    List<Work> answered =
        record.requests.stream().filter(it -> it.outcome() == Outcome.OK).toList();
    double from = record.period("").from();
    double until = from + phase.seconds() * 1000;
    double slowest =
        answered.stream()
            .filter(it -> it.due() >= from && it.end() < until)
            .mapToDouble(it -> it.end() - it.start())
            .max()
            .orElse(0);
    agree(
        "max after an early end",
        phase.total().latencyMs().max(),
        new Range(slowest * 0.998, Double.POSITIVE_INFINITY));
    agree(
        "successes after an early end",
        phase.total().count() - phase.total().failed(),
        Range.of(
            (double) answered.stream().filter(it -> it.due() >= from && it.end() < until).count(),
            (double) answered.stream().filter(it -> it.end() >= from).count()));
    if (healthy
        && enoughUsers()
        && limits().allMatch(it -> it.lenient() || stoppedBefore(it, end))) {
      expect(phase.verdict() != Verdict.FAIL, "false fail: a healthy run ended early", "");
    }
    Load load = given.scripts().getFirst().load();
    if (record.ranOut < record.period(load.stages().getLast().name()).from() - 100) {
      expect(!phase.passed(), "false pass: the feed ran out before the last stage", "");
    }
    if (record.stopped < end - 100 && record.stopped < record.ranOut) {
      expect(!phase.complete(), "a stopped run is complete", "");
    }
  }

  /** A rule on a stage that was never reached says nothing about the server. */
  private boolean stoppedBefore(Limit limit, double end) {
    return Math.min(end, Math.min(record.stopped, record.ranOut))
        < record.period(limit.stage()).from();
  }

  /** Whether the plan lets a healthy server do all that it asks, with no wait for a user. */
  private boolean enoughUsers() {
    for (Script script : given.scripts()) {
      double seconds = script.usual().toMillis() / 1000.0;
      boolean enough =
          switch (script.load()) {
            case Load.Arrivals load -> load.peak() * seconds + given.nodes() < load.cap();
            case Load.Users load ->
                !script.scheduled() || script.usual().compareTo(load.pace()) < 0;
          };
      if (!enough) {
        return false;
      }
    }
    return true;
  }

  private Stream<Limit> limits() {
    boolean replaced =
        given.limits().stream()
            .anyMatch(
                it ->
                    it.figure().equals("errors")
                        && !it.aborts()
                        && (it.step() + it.stage()).isEmpty());
    return Stream.concat(given.limits().stream(), replaced ? Stream.of() : Stream.of(DEFAULT));
  }

  private Stream<String> steps(String pattern) {
    return pattern.equals("*")
        ? given.scripts().stream().flatMap(script -> script.calls().stream()).map(Call::step)
        : Stream.of(pattern);
  }

  private ExpectedMetrics expected(String step, String stage) {
    return new ExpectedMetrics(given, record, step, stage);
  }

  private void agree(String figure, Number value, Range truth) {
    double reported = value.doubleValue();
    if (!truth.holds(reported)) {
      String kind = figure + (reported < truth.least() ? " too low" : " too high");
      expect(false, kind, reported + " is outside " + truth);
    }
  }

  private void expect(boolean condition, String kind, String detail) {
    if (!condition) {
      found.add(new Disagreement(kind, detail + "; " + phase.verdict() + ": " + phase.reason()));
    }
  }
}
