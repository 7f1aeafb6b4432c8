package dev.proofload.analysis.compare;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.analysis.compare.Release.ComparedRun;
import java.util.function.ToDoubleFunction;

/**
 * How much a busy machine may have added to a run's times. It delays most requests for seconds on
 * end, so more samples do not average it out. The generator's pauses show it, and the target cannot
 * cause those by answering slowly.
 */
final class CpuContention {
  /**
   * What may have been added to one figure of each side, in the figure's unit.
   *
   * @param masked how much of a slowdown the reference's share can hide
   */
  record Allowance(double reference, double candidate, double masked) {
    static final Allowance NONE = new Allowance(0, 0, 0);

    static Allowance of(Release reference, Release candidate, ToDoubleFunction<ComparedRun> ofRun) {
      double before = mean(reference, ofRun);
      double after = mean(candidate, ofRun);
      // Each is an upper estimate, of which half is typical.
      return new Allowance(before, after, (before - after) / 2);
    }

    /** For the figure that must rule a slowdown out, even if the candidate escaped all delay. */
    Allowance worstCase() {
      return new Allowance(reference, candidate, reference);
    }

    private static double mean(Release side, ToDoubleFunction<ComparedRun> ofRun) {
      return side.runs().stream().mapToDouble(ofRun).average().orElse(0);
    }
  }

  /** A figure of times. The waits are upper estimates from real runs on an overloaded machine. */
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
   * Work that computes takes several times as long on a shared processor, and work that waits does
   * not. The first shows by how its times vary from second to second.
   */
  private static final double SLOWDOWN_PER_VARIATION = 40;

  /** More than this comes from the load's stages or from the target. */
  private static final double MAX_VARIATION = 0.4;

  /** A machine that stands still for more of the time builds backlogs of any length. */
  private static final double OVERLOADED_SHARE = 1.0 / 3;

  private CpuContention() {}

  /**
   * @param ms the figure as it was measured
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

  /** Only a wait of over 5 ms counts as a pause, so a few pauses stand for many shorter waits. */
  private static double severity(Result result) {
    return result.seconds() > 0
        ? Math.sqrt(Math.min(1, result.generator().pausedSeconds() / result.seconds()))
        : 0;
  }
}
