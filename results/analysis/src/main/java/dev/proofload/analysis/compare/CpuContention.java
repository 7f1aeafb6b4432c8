package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.analysis.compare.Release.ComparedRun;
import java.util.function.ToDoubleFunction;

/**
 * Estimates how much a busy machine may have added to a run's times. Contention delays most
 * requests for seconds on end, so more samples do not average it out. The estimate uses the
 * generator's pauses, which a slow target cannot cause.
 */
final class CpuContention {
  /**
   * The most that contention may have added to one metric on each side, in the metric's unit.
   *
   * @param masked how much of a slowdown the reference's contention can hide
   */
  record Allowance(double reference, double candidate, double masked) {
    static final Allowance NONE = new Allowance(0, 0, 0);

    static Allowance of(Release reference, Release candidate, ToDoubleFunction<ComparedRun> ofRun) {
      double before = mean(reference, ofRun);
      double after = mean(candidate, ofRun);
      // Both are upper estimates, and the typical effect is half as large.
      return new Allowance(before, after, (before - after) / 2);
    }

    /**
     * Assumes that the candidate had no delay at all, for the metric that must rule a slowdown out.
     */
    Allowance worstCase() {
      return new Allowance(reference, candidate, reference);
    }

    private static double mean(Release side, ToDoubleFunction<ComparedRun> ofRun) {
      return side.runs().stream().mapToDouble(ofRun).average().orElse(0);
    }
  }

  /**
   * A statistic of times, with the wait for a processor that contention can add to it. The waits
   * are upper estimates from real runs on an overloaded machine.
   */
  enum Statistic {
    /** Of service time. Some requests find a free processor even on a busy machine. */
    P5(5),
    P50(50),
    P95(250),
    MEAN(50);

    private final double waitMs;

    Statistic(double waitMs) {
      this.waitMs = waitMs;
    }

    private double ofLag(Latency lag) {
      return switch (this) {
        case P5 -> 0;
        case P50 -> lag.p50();
        case P95 -> lag.p95();
        case MEAN -> lag.mean();
      };
    }
  }

  /**
   * On a shared processor, CPU-bound work takes several times as long, while work that waits does
   * not. CPU-bound work is recognized by how much its times vary from second to second, and this
   * factor turns that variation into a slowdown.
   */
  private static final double SLOWDOWN_PER_VARIATION = 40;

  /** Variation above this comes from the load's stages or from the target, not from contention. */
  private static final double MAX_VARIATION = 0.4;

  /**
   * A machine that is paused for more than this fraction of the time can build a backlog of any
   * length.
   */
  private static final double OVERLOADED_SHARE = 1.0 / 3;

  private CpuContention() {}

  /**
   * An upper estimate of the milliseconds that contention added to a statistic.
   *
   * @param ms the measured value
   * @param requests how many requests it spans, each of which waits for a processor
   * @param variation as in {@link ServiceTimes}
   */
  static double addedMs(
      ComparedRun run, Statistic statistic, double ms, double requests, double variation) {
    Result result = run.result();
    if (result.generator().pausedSeconds() > OVERLOADED_SHARE * result.seconds()) {
      return 1000 * result.seconds();
    }
    double slowdown = 1 + SLOWDOWN_PER_VARIATION * Math.min(variation, MAX_VARIATION);
    return severity(result) * (statistic.waitMs * requests + slowdown * ms)
        + statistic.ofLag(result.generator().lagMs()) * Math.min(1, requests);
  }

  /**
   * The square root of the paused fraction of the run. The root weights small fractions up, because
   * only waits of over 5 ms count as pauses, and a few of those imply many shorter ones.
   */
  private static double severity(Result result) {
    return result.seconds() > 0
        ? Math.sqrt(Math.min(1, result.generator().pausedSeconds() / result.seconds()))
        : 0;
  }
}
