package dev.proofload.analysis.compare;

import dev.proofload.Result.Method;
import dev.proofload.analysis.compare.CpuContention.Allowance;
import dev.proofload.analysis.compare.CpuContention.Statistic;
import dev.proofload.analysis.compare.MethodChange.Calls;
import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.metrics.MethodName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares methods by self time per iteration, which puts a cause before its callers and sees a
 * method that is called more often. Runs with no iterations are compared by the time of a call.
 */
final class MethodComparison {
  private static final double MIN_CHANGE_MS = 0.01;

  /**
   * The smallest change that counts, as a fraction of the time in all methods. A tenth of it is
   * used if the noise is known.
   */
  private static final double MIN_CHANGE_SHARE = 0.001;

  private record MethodInRun(ComparedRun run, Method method) {
    double callsPerIteration() {
      return (double) method.count() / run.iterations();
    }
  }

  private final Release reference;
  private final Release candidate;
  private final Map<MethodName, List<MethodInRun>> before;
  private final Map<MethodName, List<MethodInRun>> after;
  private final boolean useSelfTime;
  private final boolean perIteration;
  private final double minChange;

  /** Calls per iteration that differ by less than this share are taken to be the same. */
  private final double warmupOvercount;

  private final Map<MethodName, ComparedMetric> metrics = new LinkedHashMap<>();

  /** Runs that were not probed are left out. */
  MethodComparison(Release allReference, Release allCandidate, ComparisonCriteria criteria) {
    reference = withMethodTimings(allReference);
    candidate = withMethodTimings(allCandidate);
    boolean both = !reference.runs().isEmpty() && !candidate.runs().isEmpty();
    before = both ? byName(reference) : Map.of();
    after = both ? byName(candidate) : Map.of();
    List<ComparedRun> runs =
        Stream.concat(reference.runs().stream(), candidate.runs().stream()).toList();
    perIteration = runs.stream().allMatch(run -> run.iterations() > 0);
    warmupOvercount = runs.stream().mapToDouble(ComparedRun::warmupOvercount).max().orElse(0);
    useSelfTime = runs.stream().allMatch(MethodComparison::knowsSelfTime);
    double whole =
        before.values().stream()
            .mapToDouble(calls -> timePerIterationOrRun(calls, reference))
            .sum();
    Map<MethodName, MetricSeries> shared = new LinkedHashMap<>();
    after.keySet().stream()
        .filter(before::containsKey)
        .forEach(name -> shared.put(name, series(name)));
    boolean test = MetricSeries.allowsTest(runs.size());
    ModeratedVariance.Scatter scatter =
        ModeratedVariance.scatter(
            shared.values().stream().filter(s -> s.referenceMean() > 10 * MIN_CHANGE_MS).toList());
    minChange =
        criteria.minChangeMs(
            Math.max(
                MIN_CHANGE_MS,
                MIN_CHANGE_SHARE * whole * (test || scatter.noiseMargin() > 0 ? 0.1 : 1)));
    var noise =
        ModeratedVariance.estimator(shared.values().stream().filter(this::isInEachRun).toList());
    shared.forEach(
        (name, series) -> {
          double calls = calls(after, name).stream().mapToLong(t -> t.method().count()).sum();
          double perCall = Math.max(MIN_CHANGE_MS, minChange * candidate.runs().size() / calls);
          double threshold = perIteration ? minChange : criteria.minChangeMs(perCall);
          metrics.put(
              name,
              ComparedMetric.of(metricName(), MetricUnit.MS, series, threshold, false)
                  .withNoise(
                      isInEachRun(series) ? noise.apply(series) : series.noiseBetweenRuns(),
                      !test && scatter.isWithinNoise(series) ? List.of() : evidence(name))
                  .withOutlier(scatter.isOutlier(series))
                  .withContention(contention(series, whole)));
        });
  }

  /**
   * Charges a method with the waits for a processor in proportion to its share of the time in all
   * methods.
   */
  private Allowance contention(MetricSeries series, double whole) {
    double ms = Math.min(series.referenceMean(), series.candidateMean());
    double share = whole > 0 ? Math.min(1, ms / whole) : 0;
    return Allowance.of(
        reference,
        candidate,
        run -> CpuContention.addedMs(run, Statistic.MEAN, ms, share, run.variation()));
  }

  List<ComparedMetric> metrics() {
    return List.copyOf(metrics.values());
  }

  /**
   * Methods that are clearly slower come first, so that noise in a large method cannot hide a real
   * change in a small one.
   */
  List<MethodChange> evaluate(SignificanceTest significance) {
    Set<MethodName> names = new LinkedHashSet<>(after.keySet());
    names.addAll(before.keySet());
    List<MethodChange> changes = names.stream().map(name -> change(name, significance)).toList();
    double net = changes.stream().mapToDouble(MethodChange::addedMs).sum();
    Function<MethodChange, Integer> rank =
        change -> {
          // A method that was only renamed or extracted adds nothing to the whole.
          boolean newCost =
              change.time().verdict() == ChangeVerdict.NEW
                  && change.addedMs() > minChange
                  && net > change.addedMs() / 2;
          return newCost ? 0 : Math.min(2, change.time().rank());
        };
    return changes.stream()
        .sorted(Comparator.comparing(rank).thenComparingDouble(change -> -change.addedMs()))
        .toList();
  }

  private MethodChange change(MethodName name, SignificanceTest significance) {
    List<MethodInRun> referenceCalls = calls(before, name);
    List<MethodInRun> candidateCalls = calls(after, name);
    ComparedMetric metric = metrics.get(name);
    MetricChange time;
    double added;
    if (metric == null) {
      ChangeVerdict verdict = referenceCalls.isEmpty() ? ChangeVerdict.NEW : ChangeVerdict.VANISHED;
      double from = oneSidedTime(referenceCalls, reference);
      double to = oneSidedTime(candidateCalls, candidate);
      time =
          new MetricChange(
              metricName(), MetricUnit.MS, verdict, from, to, null, null, null, "", 0, false);
      added =
          timePerIterationOrRun(candidateCalls, candidate)
              - timePerIterationOrRun(referenceCalls, reference);
    } else {
      time = significance.evaluate(metric);
      added =
          (time.candidate() - time.reference())
              * (perIteration ? 1 : callsPerRun(candidateCalls, candidate));
    }
    return new MethodChange(
        name.service(),
        name.method(),
        name.signature(),
        added,
        time,
        totals(referenceCalls, reference),
        totals(candidateCalls, candidate));
  }

  private String metricName() {
    return (useSelfTime ? "self time" : "time") + (perIteration ? " per iteration" : " per call");
  }

  private MetricSeries series(MethodName name) {
    List<MethodInRun> referenceCalls = calls(before, name);
    List<MethodInRun> candidateCalls = calls(after, name);
    double usual = callsPerIteration(referenceCalls, reference);
    boolean sameCallRate =
        Math.abs(callsPerIteration(candidateCalls, candidate) / usual - 1) < warmupOvercount;
    ToDoubleFunction<MethodInRun> calls =
        timed -> !perIteration ? 1 : sameCallRate ? usual : timed.callsPerIteration();
    return MetricSeries.logScale(
        estimates(referenceCalls, reference, calls, sameCallRate),
        estimates(candidateCalls, candidate, calls, sameCallRate));
  }

  private double callsPerIteration(List<MethodInRun> calls, Release side) {
    return perIteration
        ? calls.stream().mapToDouble(MethodInRun::callsPerIteration).sum() / side.runs().size()
        : 1;
  }

  private boolean isInEachRun(MetricSeries series) {
    return series.reference().size() == reference.runs().size()
        && series.candidate().size() == candidate.runs().size();
  }

  /**
   * One estimate per run, with a sampling error of 0. The recorded spread of calls includes the
   * methods that they called, so the test does not use it.
   */
  private List<Estimate> estimates(
      List<MethodInRun> calls,
      Release side,
      ToDoubleFunction<MethodInRun> each,
      boolean sameCallRate) {
    List<Estimate> estimates = new ArrayList<>();
    for (MethodInRun timed : calls) {
      Estimate call = timePerCall(timed.method());
      estimates.add(new Estimate(call.value() * each.applyAsDouble(timed), 0, call.samples()));
    }
    while (perIteration && !sameCallRate && estimates.size() < side.runs().size()) {
      estimates.add(new Estimate(0, 0, 0));
    }
    return estimates;
  }

  /** The two ways in which a method can cost more: longer calls, or more calls per iteration. */
  private List<MetricSeries> evidence(MethodName name) {
    Function<Function<MethodInRun, Estimate>, MetricSeries> series =
        read ->
            new MetricSeries(
                calls(before, name).stream().map(read).toList(),
                calls(after, name).stream().map(read).toList(),
                false);
    MetricSeries each = series.apply(timed -> timePerCall(timed.method()));
    return perIteration
        ? List.of(each, series.apply(t -> Estimate.ratio(t.method().count(), t.run().iterations())))
        : List.of(each);
  }

  private Estimate timePerCall(Method method) {
    Estimate whole = Estimate.mean(method.latencyMs(), method.count());
    return new Estimate(time(method) / method.count(), whole.standardError(), method.count());
  }

  private double time(Method method) {
    return useSelfTime ? method.selfMs() : method.latencyMs().mean() * method.count();
  }

  /** A method's time per iteration, or else per run. */
  private double timePerIterationOrRun(List<MethodInRun> calls, Release side) {
    return calls.stream()
            .mapToDouble(t -> time(t.method()) / (perIteration ? t.run().iterations() : 1))
            .sum()
        / side.runs().size();
  }

  private double oneSidedTime(List<MethodInRun> calls, Release side) {
    return timePerIterationOrRun(calls, side)
        / (perIteration || calls.isEmpty() ? 1 : callsPerRun(calls, side));
  }

  private static double callsPerRun(List<MethodInRun> calls, Release side) {
    return calls.stream().mapToDouble(t -> (double) t.method().count()).sum() / side.runs().size();
  }

  private @Nullable Calls totals(List<MethodInRun> calls, Release side) {
    long iterations =
        perIteration ? side.runs().stream().mapToLong(ComparedRun::iterations).sum() : 0;
    return Calls.of(calls.stream().map(MethodInRun::method).toList(), iterations);
  }

  /**
   * An imported log does not say which calls were nested, so its self times are 0 or equal the
   * totals.
   */
  private static boolean knowsSelfTime(ComparedRun run) {
    return run.result().methods().stream()
        .anyMatch(m -> m.selfMs() > 0 && (run.iterations() > 0 || m.selfMs() != m.totalMs()));
  }

  private static List<MethodInRun> calls(Map<MethodName, List<MethodInRun>> side, MethodName name) {
    return side.getOrDefault(name, List.of());
  }

  private static Release withMethodTimings(Release all) {
    return new Release(
        all.name(), all.runs().stream().filter(run -> !run.result().methods().isEmpty()).toList());
  }

  private static Map<MethodName, List<MethodInRun>> byName(Release release) {
    Map<MethodName, List<MethodInRun>> methods = new LinkedHashMap<>();
    for (ComparedRun run : release.runs()) {
      for (Method method : run.result().methods()) {
        methods
            .computeIfAbsent(MethodName.of(method), n -> new ArrayList<>())
            .add(new MethodInRun(run, method));
      }
    }
    return methods;
  }
}
