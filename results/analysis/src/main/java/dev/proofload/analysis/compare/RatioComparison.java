package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.rules.Rule;
import dev.proofload.rules.Rule.Metric.Counter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compares business metrics: the counters and ratios that rules name, since a rule says which
 * direction is worse.
 */
final class RatioComparison {
  private RatioComparison() {}

  static List<ComparedMetric> metrics(
      Release reference, Release candidate, ComparisonCriteria criteria) {
    return riseIsWorseByCounter(List.of(reference, candidate), criteria).entrySet().stream()
        .flatMap(ratio -> metric(ratio.getKey(), ratio.getValue(), reference, candidate))
        .toList();
  }

  /** Each counter or ratio, and whether a rise is worse. */
  static Map<Counter, Boolean> riseIsWorseByCounter(
      List<Release> releases, ComparisonCriteria criteria) {
    Map<Counter, Boolean> ratios = new LinkedHashMap<>();
    criteria.ratios().forEach(ratio -> ratios.put(ratio, true));
    releases.reversed().stream()
        .flatMap(release -> release.runs().stream())
        .flatMap(run -> run.outline().rules().stream())
        .distinct()
        .map(Rule::parse)
        .forEach(
            rule -> {
              if (rule.metric() instanceof Counter counter) {
                ratios.putIfAbsent(counter, rule.holdsFor(Double.NEGATIVE_INFINITY));
              }
            });
    return ratios;
  }

  static String name(Counter counter) {
    return counter.name() + (counter.per().isEmpty() ? " per iteration" : " / " + counter.per());
  }

  /** A counter alone is taken per iteration, so that the length of a run does not matter. */
  static List<Estimate> estimates(Counter counter, Release release) {
    return release.runs().stream()
        .filter(run -> denominator(counter, run) > 0)
        .map(run -> Estimate.ratio(count(counter.name(), run), denominator(counter, run)))
        .toList();
  }

  private static Stream<ComparedMetric> metric(
      Counter counter, boolean riseIsWorse, Release reference, Release candidate) {
    MetricSeries series =
        new MetricSeries(estimates(counter, reference), estimates(counter, candidate), false);
    if (!series.isOnBothSides()) {
      return Stream.empty();
    }
    boolean share =
        !counter.per().isEmpty() && Math.max(series.referenceMean(), series.candidateMean()) <= 1;
    ComparedMetric metric =
        ComparedMetric.of(
            name(counter),
            share ? MetricUnit.SHARE : MetricUnit.NUMBER,
            series,
            StepComparison.MIN_SHARE_CHANGE,
            false);
    return Stream.of(riseIsWorse ? metric : metric.worseIfLower());
  }

  private static long denominator(Counter counter, ComparedRun run) {
    return counter.per().isEmpty() ? run.iterations() : count(counter.per(), run);
  }

  private static long count(String counter, ComparedRun run) {
    return run.result().counters().getOrDefault(counter, 0L);
  }
}
