package dev.proofload.analysis.compare;

import dev.proofload.Verdict;
import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;

/** The caveats that are printed with a comparison. */
final class ComparisonNotes {
  private ComparisonNotes() {}

  static List<String> of(
      Release reference, Release candidate, boolean tested, int metrics, List<String> uncertain) {
    List<String> notes = new ArrayList<>();
    int runs = reference.runs().size() + candidate.runs().size();
    notes.add(
        tested
            ? "The intervals come from the noise between runs, and hold together with %s confidence for %s."
                .formatted(
                    Numbers.percent(1 - SignificanceTest.ALPHA), Numbers.count(metrics, "figure"))
            : "With %s this is a threshold, not a test: the noise between runs is unknown. Use --repeat 3 or more for a test."
                .formatted(runs == 2 ? "one run a side" : "three runs in all"));
    if (!uncertain.isEmpty()) {
      notes.add(
          "These look worse, but may be noise or have too few samples: "
              + Text.list(uncertain)
              + ".");
    }
    for (Release side : List.of(reference, candidate)) {
      Release other = side.equals(reference) ? candidate : reference;
      if (side.results().anyMatch(result -> result.generator().limited())) {
        notes.add(
            "In %s the generator was the limit, which can hide a change.".formatted(side.name()));
      }
      if (!hasMethods(side) && hasMethods(other)) {
        notes.add("%s has no method timings, so methods are not compared.".formatted(side.name()));
      }
      side.runs().stream()
          .filter(run -> run.result().verdict() == Verdict.FAIL && run.iterations() > 0)
          .findFirst()
          .ifPresent(
              run -> notes.add("%s failed. %s".formatted(run.name(), run.result().reason())));
    }
    ComparedRun one = reference.runs().getFirst();
    ComparedRun other = candidate.runs().getFirst();
    if ((one.iterations() == 0) != (other.iterations() == 0)) {
      notes.add("The load of one side is unknown, so nothing shows that the loads were alike.");
    }
    return notes.stream().distinct().toList();
  }

  private static boolean hasMethods(Release release) {
    return release.results().anyMatch(result -> !result.methods().isEmpty());
  }
}
