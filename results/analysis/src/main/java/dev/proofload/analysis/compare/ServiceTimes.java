package dev.proofload.analysis.compare;

import dev.proofload.Stage;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Samples;
import java.util.HashMap;
import java.util.Map;
import org.hipparchus.stat.descriptive.moment.Mean;
import org.hipparchus.stat.descriptive.moment.Variance;
import org.jspecify.annotations.Nullable;

/**
 * Statistics of a step's service times that a result does not keep, but that are needed to correct
 * for a busy machine.
 *
 * @param p5 null with too few samples
 * @param variation how much the times shifted together during the run: the standard deviation of
 *     log(p10) between batches of a second or more, after the sampling variance is subtracted
 */
record ServiceTimes(@Nullable Estimate p5, double variation) {
  /**
   * With too few batches to tell, assumes the variation typical of CPU-bound work on a busy
   * machine.
   */
  static final ServiceTimes UNKNOWN = new ServiceTimes(null, 0.25);

  private static final int BATCH_SAMPLES = 20;
  private static final int MIN_BATCHES = 3;

  /** Reads the intervals of one phase. */
  static final class Collector {
    private final Map<String, Batches> steps = new HashMap<>();

    void add(Interval interval) {
      interval.windows().entrySet().stream()
          .filter(window -> !window.getKey().equals(Stage.WARMUP))
          .flatMap(window -> window.getValue().steps().entrySet().stream())
          .forEach(
              step ->
                  steps
                      .computeIfAbsent(step.getKey(), name -> new Batches())
                      .add(step.getValue().service()));
    }

    Map<String, ServiceTimes> byStep() {
      Map<String, ServiceTimes> times = new HashMap<>();
      steps.forEach((name, batches) -> times.put(name, batches.summary()));
      return times;
    }
  }

  private static final class Batches {
    private final Samples all = new Samples();
    private final Variance between = new Variance();
    private final Mean samplingVariance = new Mean();
    private Samples batch = new Samples();

    void add(Samples second) {
      all.add(second);
      batch.add(second);
      if (batch.count() >= BATCH_SAMPLES) {
        Estimate p10 = Estimate.percentile(batch, 0.1);
        if (p10.value() > 0) {
          between.increment(Math.log(p10.value()));
          samplingVariance.increment(Math.pow(p10.standardError() / p10.value(), 2));
        }
        batch = new Samples();
      }
    }

    ServiceTimes summary() {
      return new ServiceTimes(
          all.count() < StepComparison.MIN_TAIL_SAMPLES ? null : Estimate.percentile(all, 0.05),
          between.getN() < MIN_BATCHES
              ? UNKNOWN.variation()
              : Math.sqrt(Math.max(0, between.getResult() - samplingVariance.getResult())));
    }
  }
}
