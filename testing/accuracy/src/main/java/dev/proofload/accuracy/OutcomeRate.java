package dev.proofload.accuracy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.proofload.text.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import org.hipparchus.distribution.continuous.BetaDistribution;

/** How often one outcome happened. */
record OutcomeRate(String study, String machine, StudyOutcome outcome, long count, long cases) {
  private static final String HEADER =
      """
      | Study | Machine | Answer | Count | Rate | 95% upper bound | Target |
      |---|---|---|--:|--:|--:|---|
      """;

  static List<OutcomeRate> of(String study, String machine, List<Observation> observations) {
    return observations.stream()
        .collect(groupingBy(Observation::outcome, LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(
            group ->
                new OutcomeRate(
                    study,
                    machine,
                    group.getKey(),
                    group.getValue().stream().filter(Observation::happened).count(),
                    group.getValue().size()))
        .toList();
  }

  static String table(List<OutcomeRate> rows) {
    return rows.stream().map(OutcomeRate::markdown).collect(joining("", HEADER, ""));
  }

  double rate() {
    return (double) count / cases;
  }

  /** Clopper and Pearson's exact one-sided bound. */
  double upperBound() {
    return count == cases
        ? 1
        : new BetaDistribution(count + 1.0, (double) (cases - count))
            .inverseCumulativeProbability(0.95);
  }

  boolean missesTarget() {
    return count > 0 && outcome.target().stream().anyMatch(target -> rate() >= target);
  }

  private String markdown() {
    String target =
        outcome.target().stream()
            .mapToObj(rate -> rate == 0 ? "0" : "under " + Numbers.percent(rate))
            .map(text -> text + (missesTarget() ? ": **missed**" : ": met"))
            .collect(joining());
    return "| %s | %s | %s | %s of %s | %s | %s | %s |\n"
        .formatted(
            study,
            machine,
            outcome.description(),
            count,
            cases,
            Numbers.percent(rate()),
            Numbers.percent(upperBound()),
            target);
  }
}
