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
   * @param release the value of its {@code release} label; empty if it has none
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
     * The iterations that started. It is 0 for an imported log of unknown load, whose rows are
     * counted as iterations but are not real ones.
     */
    long iterations() {
      boolean unknown = outline.scenarios().stream().allMatch(part -> part.cap() == 0);
      return unknown ? 0 : result.iterations().scheduled() - result.iterations().missed();
    }

    ServiceTimes timesOf(String step) {
      return times.getOrDefault(step, ServiceTimes.UNKNOWN);
    }

    /** The mean variation of the steps, for metrics that span several. */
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
     * The largest fraction by which method calls are overcounted. Each user's last warm-up
     * iteration makes calls in the measured time, which gives users / iterations. It is capped at a
     * quarter, beyond which the run is too short to correct for it.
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
