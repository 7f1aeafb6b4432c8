package dev.proofload.analysis.compare;

import dev.proofload.Verdict;
import dev.proofload.analysis.compare.Release.Run;
import dev.proofload.figures.Outline;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;

/** Why runs cannot be held against one another. */
public final class Obstacles {
  private static final String ONE_LOAD =
      " Each side must have one load throughout, so a sweep or a capacity search cannot be compared.";

  private record Level(double from, double to, long thousandthsOfTime) {}

  private record Shape(
      boolean open, boolean poisson, String think, double pace, List<Level> levels) {}

  private Obstacles() {}

  static Optional<String> between(Release reference, Release candidate) {
    return within(reference)
        .or(() -> within(candidate))
        .or(() -> loads(reference.runs().getFirst(), candidate.runs().getFirst()));
  }

  /** What keeps a release from being either side of any comparison. */
  public static Optional<String> within(Release release) {
    List<String> labels =
        release.each(Run::release).stream().filter(name -> !name.isEmpty()).distinct().toList();
    if (labels.size() > 1) {
      return Optional.of(
          "%s holds runs of several releases (%s). Give the runs of one, or mark one with 'proofload reference'."
              .formatted(release.name(), Text.list(labels)));
    }
    Run first = release.runs().getFirst();
    return release.runs().stream()
        .flatMap(run -> flaw(run).or(() -> loads(first, run).map(why -> why + ONE_LOAD)).stream())
        .findFirst();
  }

  private static Optional<String> flaw(Run run) {
    if (run.result().verdict() == Verdict.INVALID) {
      return Optional.of("%s is invalid. %s".formatted(run.name(), run.result().reason()));
    } else if (!run.result().complete()) {
      return Optional.of("%s is incomplete. %s".formatted(run.name(), run.result().reason()));
    }
    return run.steered()
        ? Optional.of("The load of %s was changed while it ran.".formatted(run.name()))
        : Optional.empty();
  }

  private static Optional<String> loads(Run one, Run other) {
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

  /** A longer run of the same load is the same load, since no compared figure is a total. */
  private static List<Shape> shapes(Outline outline) {
    return outline.scenarios().stream()
        .map(
            part -> new Shape(part.open(), part.poisson(), part.think(), part.pace(), levels(part)))
        .toList();
  }

  private static List<Level> levels(Outline.Part part) {
    double whole = part.stages().stream().mapToDouble(Outline.Span::seconds).sum();
    return part.stages().stream()
        .map(
            stage ->
                new Level(stage.from(), stage.to(), Math.round(1000 * stage.seconds() / whole)))
        .toList();
  }
}
