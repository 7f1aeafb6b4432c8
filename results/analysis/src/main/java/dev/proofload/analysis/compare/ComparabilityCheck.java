package dev.proofload.analysis.compare;

import dev.proofload.Verdict;
import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;

/** Finds reasons why runs cannot be compared. */
public final class ComparabilityCheck {
  private static final String ONE_LOAD_ADVICE =
      " Each side must have one load throughout, so a sweep or a capacity search cannot be compared.";

  private record StageShape(double from, double to, long thousandthsOfTime) {}

  private record LoadShape(
      boolean open, boolean poisson, String think, double pace, List<StageShape> levels) {}

  private ComparabilityCheck() {}

  static Optional<String> problemBetween(Release reference, Release candidate) {
    return problemWithin(reference)
        .or(() -> problemWithin(candidate))
        .or(() -> loadMismatch(reference.runs().getFirst(), candidate.runs().getFirst()));
  }

  /** Why a release cannot be compared with any other, if there is a reason. */
  public static Optional<String> problemWithin(Release release) {
    List<String> labels =
        release.mapRuns(ComparedRun::release).stream()
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    if (labels.size() > 1) {
      return Optional.of(
          "%s holds runs of several releases (%s). Give the runs of one, or mark one with 'proofload reference'."
              .formatted(release.name(), Text.list(labels)));
    }
    ComparedRun first = release.runs().getFirst();
    return release.runs().stream()
        .flatMap(
            run ->
                problemWith(run)
                    .or(() -> loadMismatch(first, run).map(why -> why + ONE_LOAD_ADVICE))
                    .stream())
        .findFirst();
  }

  private static Optional<String> problemWith(ComparedRun run) {
    if (run.result().verdict() == Verdict.INVALID) {
      return Optional.of("%s is invalid. %s".formatted(run.name(), run.result().reason()));
    } else if (!run.result().complete()) {
      return Optional.of("%s is incomplete. %s".formatted(run.name(), run.result().reason()));
    }
    return run.loadChanged()
        ? Optional.of("The load of %s was changed while it ran.".formatted(run.name()))
        : Optional.empty();
  }

  private static Optional<String> loadMismatch(ComparedRun one, ComparedRun other) {
    boolean unknown = one.iterations() == 0 || other.iterations() == 0;
    return unknown || shapes(one.outline()).equals(shapes(other.outline()))
        ? Optional.empty()
        : Optional.of(
            "The loads differ: %s had %s, and %s had %s."
                .formatted(
                    one.name(),
                    one.outline().describe(),
                    other.name(),
                    other.outline().describe()));
  }

  /**
   * Leaves out the duration: no compared metric is a total, so a longer run of the same load is
   * comparable.
   */
  private static List<LoadShape> shapes(PhaseOutline outline) {
    return outline.scenarios().stream()
        .map(
            part ->
                new LoadShape(part.open(), part.poisson(), part.think(), part.pace(), levels(part)))
        .toList();
  }

  private static List<StageShape> levels(PhaseOutline.ScenarioOutline part) {
    double whole = part.stages().stream().mapToDouble(PhaseOutline.StageOutline::seconds).sum();
    return part.stages().stream()
        .map(
            stage ->
                new StageShape(
                    stage.from(), stage.to(), Math.round(1000 * stage.seconds() / whole)))
        .toList();
  }
}
