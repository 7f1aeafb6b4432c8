package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.proofload.Result;
import dev.proofload.metrics.MethodName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether a candidate is slower than its reference, and where. Each list has the worst first.
 *
 * @param tested false if there were too few runs for a test, and the tolerance was a threshold
 * @param compared how many metrics were judged, for which the intervals are corrected
 * @param iterations the metrics of whole iterations: throughput, mean time and errors
 */
public record Comparison(
    ChangeVerdict verdict,
    String reason,
    double tolerance,
    boolean tested,
    int compared,
    Side reference,
    Side candidate,
    List<StepChange> steps,
    List<MetricChange> iterations,
    List<MetricChange> ratios,
    List<MethodChange> methods,
    List<String> newSteps,
    List<String> vanishedSteps,
    List<String> newMethods,
    List<String> vanishedMethods,
    List<String> notes) {

  /** What was compared. */
  public record Side(String name, int runs, String load) {
    static Side of(Release release) {
      return new Side(
          release.name(), release.runs().size(), release.runs().getFirst().outline().describe());
    }
  }

  /** A step, with all its metrics and the one that decided its verdict. */
  public record StepChange(
      String name, @JsonUnwrapped MetricChange telling, List<MetricChange> figures) {}

  public static Comparison of(Release reference, Release candidate, ComparisonCriteria criteria) {
    criteria.check(List.of(reference, candidate));
    return withoutValidation(reference, candidate, criteria);
  }

  /**
   * Compares two releases of a trend. It does not check that the ratios exist, since only other
   * releases may have them.
   */
  static Comparison withoutValidation(
      Release reference, Release candidate, ComparisonCriteria criteria) {
    Map<String, List<Result.Step>> before = StepComparison.stepsOf(reference);
    Map<String, List<Result.Step>> after = StepComparison.stepsOf(candidate);
    StepComparison stepComparison = new StepComparison(reference, candidate, criteria);
    Map<String, List<ComparedMetric>> steps = new LinkedHashMap<>();
    after.forEach(
        (name, runs) ->
            steps.put(name, stepComparison.of(before.getOrDefault(name, List.of()), runs)));
    steps.values().removeIf(List::isEmpty);
    List<ComparedMetric> whole = new ArrayList<>(stepComparison.throughput());
    whole.addAll(
        stepComparison.iterations(
            steps.size() == 1 && isOneStep(reference) && isOneStep(candidate)));
    List<ComparedMetric> ratios = RatioComparison.metrics(reference, candidate, criteria);
    MethodComparison methodComparison = new MethodComparison(reference, candidate, criteria);
    List<ComparedMetric> all =
        Stream.concat(steps.values().stream(), Stream.of(whole, ratios, methodComparison.metrics()))
            .flatMap(List::stream)
            .toList();

    boolean unrelated = all.isEmpty() || (steps.isEmpty() && before.size() + after.size() > 2);
    Optional<String> incomparable =
        ComparabilityCheck.problemBetween(reference, candidate)
            .or(() -> Optional.of("The runs have no step in common.").filter(why -> unrelated));
    SignificanceTest significance =
        new SignificanceTest(all, criteria.tolerance(), incomparable.isEmpty());
    ComparisonVerdict found =
        new ComparisonVerdict(
            steps.entrySet().stream()
                .map(step -> step(step.getKey(), step.getValue(), significance))
                .sorted(Comparator.comparing(StepChange::telling, MetricChange.WORST_FIRST))
                .toList(),
            whole.stream().map(significance::evaluate).toList(),
            ratios.stream().map(significance::evaluate).sorted(MetricChange.WORST_FIRST).toList(),
            methodComparison.evaluate(significance));
    boolean tested = MetricSeries.allowsTest(reference.runs().size() + candidate.runs().size());
    if (incomparable.isEmpty()
        && !tested
        && found.verdict() != ChangeVerdict.SLOWER
        && found.verdict() != ChangeVerdict.FASTER
        && all.stream().allMatch(m -> m.series().samples() < SignificanceTest.MIN_SAMPLES)) {
      incomparable =
          Optional.of(
              "Nothing has %s samples on both sides. Run for longer, or with --repeat."
                  .formatted(SignificanceTest.MIN_SAMPLES));
    }
    return new Comparison(
        incomparable.isPresent() ? ChangeVerdict.INCONCLUSIVE : found.verdict(),
        incomparable.orElseGet(() -> found.reason(criteria.tolerance(), tested)),
        criteria.tolerance(),
        tested,
        all.size(),
        Side.of(reference),
        Side.of(candidate),
        found.steps(),
        found.iterations(),
        found.ratios(),
        found.methods(),
        after.keySet().stream().filter(name -> !before.containsKey(name)).toList(),
        before.keySet().stream().filter(name -> !after.containsKey(name)).toList(),
        names(found.methods(), ChangeVerdict.NEW),
        names(found.methods(), ChangeVerdict.VANISHED),
        ComparisonNotes.of(
            reference,
            candidate,
            tested,
            all.size(),
            incomparable.isEmpty() ? found.uncertainMetrics() : List.of()));
  }

  private static StepChange step(
      String name, List<ComparedMetric> metrics, SignificanceTest significance) {
    List<MetricChange> figures = metrics.stream().map(significance::evaluate).toList();
    return new StepChange(
        name, figures.stream().min(MetricChange.MOST_RELEVANT_FIRST).orElseThrow(), figures);
  }

  /**
   * Whether an iteration is nothing but one step, so that its time would only repeat that step's.
   */
  private static boolean isOneStep(Release release) {
    return release.runs().stream()
        .allMatch(
            run ->
                run.result().steps().size() == 1
                    && run.result().total().count() <= 1.05 * run.iterations());
  }

  private static List<String> names(List<MethodChange> methods, ChangeVerdict verdict) {
    return methods.stream()
        .filter(method -> method.time().verdict() == verdict)
        .map(m -> new MethodName(m.service(), m.method(), m.signature()).toString())
        .toList();
  }
}
