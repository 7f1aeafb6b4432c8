package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.proofload.Result;
import dev.proofload.figures.MethodName;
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
 * @param compared how many figures were judged, for which the intervals are corrected
 * @param iterations the figures of whole iterations: throughput, mean time and errors
 */
public record Comparison(
    Shift verdict,
    String reason,
    double tolerance,
    boolean tested,
    int compared,
    Side reference,
    Side candidate,
    List<StepChange> steps,
    List<Change> iterations,
    List<Change> ratios,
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

  /** A step, with the figure that gave it its verdict beside all of them. */
  public record StepChange(String name, @JsonUnwrapped Change telling, List<Change> figures) {}

  public static Comparison of(Release reference, Release candidate, Criteria criteria) {
    criteria.check(List.of(reference, candidate));
    return unchecked(reference, candidate, criteria);
  }

  /** For two of many releases, where a ratio may be known only to others. */
  static Comparison unchecked(Release reference, Release candidate, Criteria criteria) {
    Map<String, List<Result.Step>> before = StepMeasures.stepsOf(reference);
    Map<String, List<Result.Step>> after = StepMeasures.stepsOf(candidate);
    StepMeasures felt = new StepMeasures(reference, candidate, criteria);
    Map<String, List<Measure>> steps = new LinkedHashMap<>();
    after.forEach(
        (name, runs) -> steps.put(name, felt.of(before.getOrDefault(name, List.of()), runs)));
    steps.values().removeIf(List::isEmpty);
    List<Measure> whole = new ArrayList<>(felt.throughput());
    whole.addAll(
        felt.iterations(steps.size() == 1 && isOneStep(reference) && isOneStep(candidate)));
    List<Measure> ratios = Ratios.measures(reference, candidate, criteria);
    MethodMeasures timed = new MethodMeasures(reference, candidate, criteria);
    List<Measure> all =
        Stream.concat(steps.values().stream(), Stream.of(whole, ratios, timed.measures()))
            .flatMap(List::stream)
            .toList();

    boolean unrelated = all.isEmpty() || (steps.isEmpty() && before.size() + after.size() > 2);
    Optional<String> obstacle =
        Obstacles.between(reference, candidate)
            .or(() -> Optional.of("The runs have no step in common.").filter(why -> unrelated));
    Referee referee = new Referee(all, criteria.tolerance(), obstacle.isEmpty());
    Findings found =
        new Findings(
            steps.entrySet().stream()
                .map(step -> step(step.getKey(), step.getValue(), referee))
                .sorted(Comparator.comparing(StepChange::telling, Change.WORST_FIRST))
                .toList(),
            whole.stream().map(referee::judge).toList(),
            ratios.stream().map(referee::judge).sorted(Change.WORST_FIRST).toList(),
            timed.judge(referee));
    boolean tested = Series.allowsTest(reference.runs().size() + candidate.runs().size());
    if (obstacle.isEmpty()
        && !tested
        && found.verdict() != Shift.SLOWER
        && found.verdict() != Shift.FASTER
        && all.stream().allMatch(m -> m.series().samples() < Referee.FEWEST_SAMPLES)) {
      obstacle =
          Optional.of(
              "Nothing has %s samples on both sides. Run for longer, or with --repeat."
                  .formatted(Referee.FEWEST_SAMPLES));
    }
    return new Comparison(
        obstacle.isPresent() ? Shift.INCONCLUSIVE : found.verdict(),
        obstacle.orElseGet(() -> found.reason(criteria.tolerance(), tested)),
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
        names(found.methods(), Shift.NEW),
        names(found.methods(), Shift.VANISHED),
        Notes.of(
            reference,
            candidate,
            tested,
            all.size(),
            obstacle.isEmpty() ? found.doubts() : List.of()));
  }

  private static StepChange step(String name, List<Measure> measures, Referee referee) {
    List<Change> figures = measures.stream().map(referee::judge).toList();
    return new StepChange(name, figures.stream().min(Change.TELLING_FIRST).orElseThrow(), figures);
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

  private static List<String> names(List<MethodChange> methods, Shift verdict) {
    return methods.stream()
        .filter(method -> method.time().verdict() == verdict)
        .map(m -> new MethodName(m.service(), m.method(), m.signature()).toString())
        .toList();
  }
}
