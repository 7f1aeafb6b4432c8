package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.Result.Step;
import dev.proofload.analysis.compare.Contention.Allowance;
import dev.proofload.analysis.compare.Contention.Statistic;
import dev.proofload.analysis.compare.Release.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The figures that users feel: steps' times and errors, whole iterations, and throughput. */
record StepMeasures(Release reference, Release candidate, Criteria criteria) {
  /** A tenth of a percentage point. */
  static final double SHARE_FLOOR = 0.001;

  /** Below this, a run's p95 is one of its five slowest samples. */
  static final int FEWEST_FOR_TAIL = 100;

  /** Each step, in the runs that had it. */
  static Map<String, List<Step>> stepsOf(Release release) {
    Map<String, List<Step>> steps = new LinkedHashMap<>();
    release
        .results()
        .flatMap(result -> result.steps().stream())
        .filter(step -> step.count() > 0)
        .forEach(step -> steps.computeIfAbsent(step.name(), name -> new ArrayList<>()).add(step));
    return steps;
  }

  List<Measure> of(List<Step> before, List<Step> after) {
    List<Measure> measures = new ArrayList<>(time(Statistic.P50, before, after));
    boolean contended = measures.stream().anyMatch(this::isContended);
    if (Stream.concat(before.stream(), after.stream()).allMatch(s -> timed(s) >= FEWEST_FOR_TAIL)) {
      measures.addAll(time(Statistic.P95, before, after));
    }
    measures.addAll(time(Statistic.MEAN, before, after));
    if (contended) {
      List<Measure> fastest = fastest(after.getFirst());
      measures.addAll(fastest);
      if (fastest.isEmpty()) {
        Measure median = measures.getFirst();
        measures.set(0, median.allowing(median.contention().atWorst()));
      }
    }
    measures.addAll(errors(before, after));
    return measures;
  }

  /** What no step shows: a step that is new or repeated, and a failure between steps. */
  List<Measure> iterations(boolean sameSingleStep) {
    List<Step> before = wholeIterations(reference);
    List<Step> after = wholeIterations(candidate);
    List<Measure> measures = new ArrayList<>();
    if (!sameSingleStep) {
      measures.addAll(time(Statistic.MEAN, before, after));
    }
    measures.addAll(errors(before, after));
    return measures;
  }

  /** Under a rate the schedule sets it, and work that did not keep up shows as errors. */
  List<Measure> throughput() {
    if (!Stream.concat(reference.runs().stream(), candidate.runs().stream())
        .allMatch(StepMeasures::isClosed)) {
      return List.of();
    }
    Series series =
        Series.ofFactors(reference.each(StepMeasures::rate), candidate.each(StepMeasures::rate));
    if (series.isAllZero()) {
      return List.of();
    }
    // Flat out, microseconds of noise in each iteration are a large share of the rate.
    int users = reference.runs().getFirst().result().users();
    double cycleChange = 1000.0 * users * Math.abs(1 / series.after() - 1 / series.before());
    boolean shaky = cycleChange < criteria.floorMs(1) && Math.abs(series.shift()) < Math.log(2);
    Measure rate =
        Measure.of("throughput", Unit.PER_SECOND, series, 0, true)
            .worseIfLower()
            .allowing(Allowance.of(reference, candidate, StepMeasures::lostRate));
    return List.of(shaky ? rate.given(rate.noise(), List.of()) : rate);
  }

  /** The iterations a second that a busy machine may have cost. */
  private static double lostRate(Run run) {
    Result.Iterations all = run.result().iterations();
    double cycle = cycleMs(run);
    double added =
        Contention.addedMs(
            run, Statistic.MEAN, all.serviceMs().mean(), run.stepsPerIteration(), run.variation());
    return all.okRate() * added / Math.max(cycle - added, cycle / 10);
  }

  private static double cycleMs(Run run) {
    return 1000 * run.result().users() / Math.max(run.result().iterations().okRate(), 1e-9);
  }

  private static boolean isClosed(Run run) {
    return run.iterations() > 0
        && run.result().users() > 0
        && !run.outline().scenarios().isEmpty()
        && run.outline().scenarios().stream().noneMatch(part -> part.open());
  }

  private static Reading rate(Run run) {
    Result.Iterations all = run.result().iterations();
    double cycle = cycleMs(run);
    // The spread of think times is not kept; half of their mean is that of a wide range.
    double spread = Math.hypot(all.serviceMs().stddev(), (cycle - all.serviceMs().mean()) / 2);
    double error = all.okRate() * spread / cycle / Math.sqrt((double) run.iterations());
    return new Reading(all.okRate(), error, run.iterations());
  }

  /** Whether a busy machine could account for a change that counts. */
  private boolean isContended(Measure measure) {
    return Math.max(measure.contention().reference(), measure.contention().candidate())
        > Math.max(criteria.tolerance() * measure.series().before(), measure.floor());
  }

  /** The figure that a busy machine moves least, and that a slowdown of every request moves too. */
  private List<Measure> fastest(Step step) {
    Function<Release, List<Reading>> readings =
        side ->
            side.runs().stream()
                .flatMap(run -> Stream.ofNullable(run.timesOf(step.name()).p5()))
                .toList();
    Series series = Series.ofFactors(readings.apply(reference), readings.apply(candidate));
    return series.isOnBothSides() ? List.of(time(Statistic.P5, series, step)) : List.of();
  }

  private List<Measure> time(Statistic statistic, List<Step> before, List<Step> after) {
    Series series = Series.ofFactors(times(before, statistic), times(after, statistic));
    return series.isOnBothSides() ? List.of(time(statistic, series, after.getFirst())) : List.of();
  }

  private Measure time(Statistic statistic, Series series, Step step) {
    boolean median = statistic == Statistic.P50;
    // A scheduler's hiccups move the tail most, and only repeats can tell them from a change.
    double usual = (statistic == Statistic.P95 ? 5 : 1) * (series.allowsTest() ? 0.1 : 1);
    double fivefold = Math.max(0.02, 4 * Math.min(series.before(), series.after()));
    double floor = criteria.floorMs(median ? Math.min(usual, fivefold) : usual);
    double ms = Math.min(series.before(), series.after());
    Allowance added =
        Allowance.of(
            reference,
            candidate,
            run ->
                step.group()
                    ? Contention.addedMs(
                        run, statistic, ms, run.stepsPerIteration(), run.variation())
                    : Contention.addedMs(
                        run, statistic, ms, 1, run.timesOf(step.name()).variation()));
    return Measure.of(statistic.name().toLowerCase(Locale.ROOT), Unit.MS, series, floor, median)
        .allowing(statistic == Statistic.P5 ? added.atWorst() : added);
  }

  private static List<Reading> times(List<Step> runs, Statistic statistic) {
    return runs.stream()
        .filter(step -> step.latencyMs().max() > 0)
        .map(
            step ->
                switch (statistic) {
                  case P5 -> throw new IllegalArgumentException("a result has no p5");
                  case P50 -> Reading.percentile(step.latencyMs(), 0.5, timed(step));
                  case P95 -> Reading.percentile(step.latencyMs(), 0.95, timed(step));
                  case MEAN -> Reading.mean(step.latencyMs(), timed(step));
                })
        .toList();
  }

  private static List<Measure> errors(List<Step> before, List<Step> after) {
    Series series = new Series(shares(before), shares(after), false);
    return !series.isOnBothSides() || series.isAllZero()
        ? List.of()
        : List.of(Measure.of("errors", Unit.SHARE, series, SHARE_FLOOR, false));
  }

  private static List<Reading> shares(List<Step> runs) {
    return runs.stream().map(step -> Reading.share(step.failed(), step.count())).toList();
  }

  /** At least so many samples are in its latency, which holds timeouts as well. */
  private static long timed(Step step) {
    return Math.max(1, step.count() - step.failed());
  }

  private static List<Step> wholeIterations(Release release) {
    return release.runs().stream()
        .filter(run -> run.iterations() > 0)
        .map(run -> run.result().iterations())
        .map(
            all -> {
              long failed = all.failed() + all.missed() + all.cut() - all.cutThinking();
              return new Step(
                  "", true, all.ok() + failed, failed, 0, all.latencyMs(), all.serviceMs());
            })
        .filter(all -> all.count() > 0)
        .toList();
  }
}
