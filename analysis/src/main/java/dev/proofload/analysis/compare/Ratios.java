package dev.proofload.analysis.compare;

import dev.proofload.Rule;
import dev.proofload.Rule.Figure.Counter;
import dev.proofload.analysis.compare.Release.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Business figures: the counters and ratios that rules name, since a rule says what is worse. */
final class Ratios {
  private Ratios() {}

  static List<Measure> measures(Release reference, Release candidate, Criteria criteria) {
    return named(List.of(reference, candidate), criteria).entrySet().stream()
        .flatMap(ratio -> measure(ratio.getKey(), ratio.getValue(), reference, candidate))
        .toList();
  }

  /** Each figure, with whether a rise is worse. */
  static Map<Counter, Boolean> named(List<Release> releases, Criteria criteria) {
    Map<Counter, Boolean> figures = new LinkedHashMap<>();
    criteria.ratios().forEach(ratio -> figures.put(ratio, true));
    releases.reversed().stream()
        .flatMap(release -> release.runs().stream())
        .flatMap(run -> run.outline().rules().stream())
        .distinct()
        .map(Rule::parse)
        .forEach(
            rule -> {
              if (rule.figure() instanceof Counter counter) {
                figures.putIfAbsent(counter, rule.holdsFor(Double.NEGATIVE_INFINITY));
              }
            });
    return figures;
  }

  static String name(Counter counter) {
    return counter.name() + (counter.per().isEmpty() ? " per iteration" : " / " + counter.per());
  }

  /** A counter alone is taken per iteration, so that the length of a run does not matter. */
  static List<Reading> readings(Counter counter, Release release) {
    return release.runs().stream()
        .filter(run -> per(counter, run) > 0)
        .map(run -> Reading.ratio(amount(counter.name(), run), per(counter, run)))
        .toList();
  }

  private static Stream<Measure> measure(
      Counter counter, boolean riseIsWorse, Release reference, Release candidate) {
    Series series = new Series(readings(counter, reference), readings(counter, candidate), false);
    if (!series.isOnBothSides()) {
      return Stream.empty();
    }
    boolean share = !counter.per().isEmpty() && Math.max(series.before(), series.after()) <= 1;
    Measure measure =
        Measure.of(
            name(counter),
            share ? Unit.SHARE : Unit.NUMBER,
            series,
            StepMeasures.SHARE_FLOOR,
            false);
    return Stream.of(riseIsWorse ? measure : measure.worseIfLower());
  }

  private static long per(Counter counter, Run run) {
    return counter.per().isEmpty() ? run.iterations() : amount(counter.per(), run);
  }

  private static long amount(String counter, Run run) {
    return run.result().counters().getOrDefault(counter, 0L);
  }
}
