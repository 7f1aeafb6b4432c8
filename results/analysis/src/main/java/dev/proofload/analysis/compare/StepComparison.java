package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.Result.Step;
import dev.proofload.analysis.compare.CpuContention.Allowance;
import dev.proofload.analysis.compare.CpuContention.Statistic;
import dev.proofload.analysis.compare.Release.ComparedRun;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Builds the metrics that users notice: steps' times and errors, whole iterations, and throughput.
 */
record StepComparison(Release reference, Release candidate, ComparisonCriteria criteria) {
  /** A tenth of a percentage point. */
  static final double MIN_SHARE_CHANGE = 0.001;

  /** Below this, a run's p95 is one of its five slowest samples. */
  static final int MIN_TAIL_SAMPLES = 100;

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

  List<ComparedMetric> of(List<Step> before, List<Step> after) {
    List<ComparedMetric> metrics = new ArrayList<>(time(Statistic.P50, before, after));
    boolean contended = metrics.stream().anyMatch(this::isContended);
    if (Stream.concat(before.stream(), after.stream())
        .allMatch(s -> latencySamples(s) >= MIN_TAIL_SAMPLES)) {
      metrics.addAll(time(Statistic.P95, before, after));
    }
    metrics.addAll(time(Statistic.MEAN, before, after));
    if (contended) {
      List<ComparedMetric> fastest = p5Metric(after.getFirst());
      metrics.addAll(fastest);
      if (fastest.isEmpty()) {
        ComparedMetric median = metrics.getFirst();
        metrics.set(0, median.withContention(median.contention().worstCase()));
      }
    }
    metrics.addAll(errors(before, after));
    return metrics;
  }

  /**
   * Metrics of whole iterations. They catch what no step shows: a new or repeated step, or a
   * failure between steps.
   */
  List<ComparedMetric> iterations(boolean sameSingleStep) {
    List<Step> before = wholeIterations(reference);
    List<Step> after = wholeIterations(candidate);
    List<ComparedMetric> metrics = new ArrayList<>();
    if (!sameSingleStep) {
      metrics.addAll(time(Statistic.MEAN, before, after));
    }
    metrics.addAll(errors(before, after));
    return metrics;
  }

  /**
   * Only for a closed model. In an open model the schedule sets the throughput, and work that did
   * not keep up shows as errors.
   */
  List<ComparedMetric> throughput() {
    if (!Stream.concat(reference.runs().stream(), candidate.runs().stream())
        .allMatch(StepComparison::isClosed)) {
      return List.of();
    }
    MetricSeries series =
        MetricSeries.logScale(
            reference.mapRuns(StepComparison::rate), candidate.mapRuns(StepComparison::rate));
    if (series.isAllZero()) {
      return List.of();
    }
    // When iterations are very short, microseconds of noise in each are a large share of the rate.
    int users = reference.runs().getFirst().result().users();
    double cycleChange =
        1000.0 * users * Math.abs(1 / series.candidateMean() - 1 / series.referenceMean());
    boolean noisy =
        cycleChange < criteria.minChangeMs(1) && Math.abs(series.difference()) < Math.log(2);
    ComparedMetric rate =
        ComparedMetric.of("throughput", MetricUnit.PER_SECOND, series, 0, true)
            .worseIfLower()
            .withContention(Allowance.of(reference, candidate, StepComparison::lostRate));
    return List.of(noisy ? rate.withNoise(rate.noise(), List.of()) : rate);
  }

  /**
   * The iterations per second that a busy machine may have cost. N users with a cycle time c give X
   * = N / c, so without the added time a the rate would be higher by N / (c − a) − N / c = X × a /
   * (c − a).
   */
  private static double lostRate(ComparedRun run) {
    Result.Iterations all = run.result().iterations();
    double cycle = cycleMs(run);
    double added =
        CpuContention.addedMs(
            run, Statistic.MEAN, all.serviceMs().mean(), run.stepsPerIteration(), run.variation());
    return all.okRate() * added / Math.max(cycle - added, cycle / 10);
  }

  private static double cycleMs(ComparedRun run) {
    return 1000 * run.result().users() / Math.max(run.result().iterations().okRate(), 1e-9);
  }

  private static boolean isClosed(ComparedRun run) {
    return run.iterations() > 0
        && run.result().users() > 0
        && !run.outline().scenarios().isEmpty()
        && run.outline().scenarios().stream().noneMatch(part -> part.open());
  }

  private static Estimate rate(ComparedRun run) {
    Result.Iterations all = run.result().iterations();
    double cycle = cycleMs(run);
    // The rate is users / cycle, so it has the relative error of the mean cycle time. The standard
    // deviation of think times is not recorded, so half their mean is assumed, as for a wide range.
    double spread = Math.hypot(all.serviceMs().stddev(), (cycle - all.serviceMs().mean()) / 2);
    double error = all.okRate() * spread / cycle / Math.sqrt((double) run.iterations());
    return new Estimate(all.okRate(), error, run.iterations());
  }

  /** Whether a busy machine could account for a change that counts. */
  private boolean isContended(ComparedMetric metric) {
    return Math.max(metric.contention().reference(), metric.contention().candidate())
        > Math.max(criteria.tolerance() * metric.series().referenceMean(), metric.minChange());
  }

  /**
   * The p5 of service time, which a busy machine affects least but a slowdown of every request
   * still moves.
   */
  private List<ComparedMetric> p5Metric(Step step) {
    Function<Release, List<Estimate>> estimates =
        side ->
            side.runs().stream()
                .flatMap(run -> Stream.ofNullable(run.timesOf(step.name()).p5()))
                .toList();
    MetricSeries series =
        MetricSeries.logScale(estimates.apply(reference), estimates.apply(candidate));
    return series.isOnBothSides() ? List.of(time(Statistic.P5, series, step)) : List.of();
  }

  private List<ComparedMetric> time(Statistic statistic, List<Step> before, List<Step> after) {
    MetricSeries series = MetricSeries.logScale(times(before, statistic), times(after, statistic));
    return series.isOnBothSides() ? List.of(time(statistic, series, after.getFirst())) : List.of();
  }

  private ComparedMetric time(Statistic statistic, MetricSeries series, Step step) {
    boolean median = statistic == Statistic.P50;
    // Scheduling delays affect the tail most, and only repeated runs can tell them from a change.
    double usual = (statistic == Statistic.P95 ? 5 : 1) * (series.allowsTest() ? 0.1 : 1);
    double fivefold = Math.max(0.02, 4 * Math.min(series.referenceMean(), series.candidateMean()));
    double minChange = criteria.minChangeMs(median ? Math.min(usual, fivefold) : usual);
    double ms = Math.min(series.referenceMean(), series.candidateMean());
    Allowance added =
        Allowance.of(
            reference,
            candidate,
            run ->
                step.group()
                    ? CpuContention.addedMs(
                        run, statistic, ms, run.stepsPerIteration(), run.variation())
                    : CpuContention.addedMs(
                        run, statistic, ms, 1, run.timesOf(step.name()).variation()));
    return ComparedMetric.of(
            statistic.name().toLowerCase(Locale.ROOT), MetricUnit.MS, series, minChange, median)
        .withContention(statistic == Statistic.P5 ? added.worstCase() : added);
  }

  private static List<Estimate> times(List<Step> runs, Statistic statistic) {
    return runs.stream()
        .filter(step -> step.latencyMs().max() > 0)
        .map(
            step ->
                switch (statistic) {
                  case P5 -> throw new IllegalArgumentException("a result has no p5");
                  case P50 -> Estimate.percentile(step.latencyMs(), 0.5, latencySamples(step));
                  case P95 -> Estimate.percentile(step.latencyMs(), 0.95, latencySamples(step));
                  case MEAN -> Estimate.mean(step.latencyMs(), latencySamples(step));
                })
        .toList();
  }

  private static List<ComparedMetric> errors(List<Step> before, List<Step> after) {
    MetricSeries series = new MetricSeries(errorRates(before), errorRates(after), false);
    return !series.isOnBothSides() || series.isAllZero()
        ? List.of()
        : List.of(ComparedMetric.of("errors", MetricUnit.SHARE, series, MIN_SHARE_CHANGE, false));
  }

  private static List<Estimate> errorRates(List<Step> runs) {
    return runs.stream().map(step -> Estimate.share(step.failed(), step.count())).toList();
  }

  /** A lower bound on the samples in the step's latency, which also includes timeouts. */
  private static long latencySamples(Step step) {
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
