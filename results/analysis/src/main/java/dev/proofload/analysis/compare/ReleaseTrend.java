package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.metrics.MethodName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** Releases in order, each compared with the last one before it that can be compared. */
public record ReleaseTrend(List<Point> releases) {
  /**
   * One release. Its times and rate are the geometric means of its runs', as in a comparison.
   *
   * @param verdict null for the first
   * @param rate successful iterations per second
   * @param errors the failed share of steps
   * @param stepsMs each step's p50
   * @param methodsMs each method's self time per iteration, or with no iterations its mean time
   */
  public record Point(
      String name,
      int runs,
      String load,
      @Nullable ChangeVerdict verdict,
      String reason,
      double rate,
      double errors,
      double p50Ms,
      double p95Ms,
      double p99Ms,
      Map<String, Double> ratios,
      Map<String, Double> stepsMs,
      Map<String, Double> methodsMs) {}

  public static ReleaseTrend of(List<Release> releases, ComparisonCriteria criteria) {
    criteria.check(releases);
    var ratios = RatioComparison.riseIsWorseByCounter(releases, criteria).keySet();
    List<Point> points = new ArrayList<>();
    Release last = null;
    for (Release release : releases) {
      var problem = ComparabilityCheck.problemWithin(release);
      ChangeVerdict verdict = problem.isPresent() ? ChangeVerdict.INCONCLUSIVE : null;
      String reason = problem.orElse("");
      if (problem.isEmpty()) {
        if (last != null) {
          Comparison comparison = Comparison.withoutValidation(last, release, criteria);
          verdict = comparison.verdict();
          reason = "Against %s: %s".formatted(last.name(), comparison.reason());
        }
        last = release;
      }
      Map<String, Double> business = new LinkedHashMap<>();
      ratios.forEach(
          ratio ->
              RatioComparison.estimates(ratio, release).stream()
                  .mapToDouble(Estimate::value)
                  .average()
                  .ifPresent(mean -> business.put(RatioComparison.name(ratio), mean)));
      points.add(
          new Point(
              release.name(),
              release.runs().size(),
              release.runs().getFirst().outline().describe(),
              verdict,
              reason,
              mean(release, result -> result.iterations().okRate()),
              release
                  .results()
                  .mapToDouble(r -> (double) r.total().failed() / Math.max(1, r.total().count()))
                  .average()
                  .orElse(0),
              mean(release, result -> result.total().latencyMs().p50()),
              mean(release, result -> result.total().latencyMs().p95()),
              mean(release, result -> result.total().latencyMs().p99()),
              business,
              steps(release),
              methods(release)));
    }
    return new ReleaseTrend(points);
  }

  private static double mean(Release release, ToDoubleFunction<Result> metric) {
    return geometricMean(release.results().mapToDouble(metric));
  }

  private static double geometricMean(DoubleStream values) {
    double[] known = values.filter(value -> value > 0).toArray();
    return known.length == 0 ? 0 : StatUtils.geometricMean(known);
  }

  private static Map<String, Double> steps(Release release) {
    Map<String, Double> medians = new LinkedHashMap<>();
    StepComparison.stepsOf(release)
        .forEach(
            (name, runs) ->
                medians.put(
                    name, geometricMean(runs.stream().mapToDouble(s -> s.latencyMs().p50()))));
    medians.values().removeIf(median -> median == 0);
    return medians;
  }

  private static Map<String, Double> methods(Release release) {
    Map<String, DoubleStream.Builder> runs = new LinkedHashMap<>();
    for (ComparedRun run : release.runs()) {
      for (Result.Method method : run.result().methods()) {
        double time =
            run.iterations() > 0 ? method.selfMs() / run.iterations() : method.latencyMs().mean();
        runs.computeIfAbsent(MethodName.of(method).toString(), name -> DoubleStream.builder())
            .add(time);
      }
    }
    Map<String, Double> times = new LinkedHashMap<>();
    runs.forEach((name, each) -> times.put(name, geometricMean(each.build())));
    return times;
  }
}
