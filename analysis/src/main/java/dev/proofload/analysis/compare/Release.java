package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.figures.Outline;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One side of a comparison. */
public record Release(String name, List<Run> runs) {
  /**
   * The statistical unit: a run, or one phase of a repeated run.
   *
   * @param release its label of that name; empty if it has none
   * @param steered whether someone changed its load while it ran
   */
  public record Run(String name, String release, Outline outline, Result result, boolean steered) {
    /** Those that started, and so could call the target. */
    long iterations() {
      return result.iterations().scheduled() - result.iterations().missed();
    }
  }

  public Release {
    runs = List.copyOf(runs);
  }

  Stream<Result> results() {
    return runs.stream().map(Run::result);
  }

  <T> List<T> each(Function<Run, T> figure) {
    return runs.stream().map(figure).toList();
  }
}
