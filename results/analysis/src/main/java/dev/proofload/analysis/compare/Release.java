package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.metrics.PhaseOutline;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One side of a comparison. */
public record Release(String name, List<ComparedRun> runs) {
  /**
   * The statistical unit: a run, or one phase of a repeated run.
   *
   * @param release its label of that name; empty if it has none
   * @param loadChanged whether someone changed its load while it ran
   * @param times by step
   */
  public record ComparedRun(
      String name,
      String release,
      PhaseOutline outline,
      Result result,
      boolean loadChanged,
      Map<String, ServiceTimes> times) {
    /**
     * Those that started. A log of an unknown load calls each row one, but has none to speak of.
     */
    long iterations() {
      boolean unknown = outline.scenarios().stream().allMatch(part -> part.cap() == 0);
      return unknown ? 0 : result.iterations().scheduled() - result.iterations().missed();
    }

    ServiceTimes timesOf(String step) {
      return times.getOrDefault(step, ServiceTimes.UNKNOWN);
    }

    /** For figures that span steps: the steps' mean. */
    double variation() {
      return times.values().stream()
          .mapToDouble(ServiceTimes::variation)
          .average()
          .orElse(ServiceTimes.UNKNOWN.variation());
    }

    /** The leaf steps in an iteration, and at least one. */
    double stepsPerIteration() {
      return iterations() == 0 ? 1 : Math.max(1, (double) result.total().count() / iterations());
    }

    /**
     * The most by which its calls are overcounted, as a share: each user's last iteration of the
     * warm-up makes calls in the measured time. Past a quarter, the run is too short to allow for
     * it.
     */
    double warmupOvercount() {
      boolean warmed = outline.scenarios().stream().anyMatch(part -> part.warmup() > 0);
      return warmed && iterations() > 0
          ? Math.min(0.25, (double) result.users() / iterations())
          : 0;
    }
  }

  public Release {
    runs = List.copyOf(runs);
  }

  Stream<Result> results() {
    return runs.stream().map(ComparedRun::result);
  }

  <T> List<T> mapRuns(Function<ComparedRun, T> metric) {
    return runs.stream().map(metric).toList();
  }
}
