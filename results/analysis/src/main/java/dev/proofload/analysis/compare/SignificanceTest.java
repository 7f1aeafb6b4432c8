package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.CpuContention.Allowance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hipparchus.distribution.continuous.TDistribution;
import org.jspecify.annotations.Nullable;

/** Gives each metric of one comparison its verdict. */
final class SignificanceTest {
  /**
   * The family-wise error rate: the chance that any metric's confidence interval misses the true
   * value.
   */
  static final double ALPHA = 0.05;

  /** With too few runs for a test, each side needs this many samples to show a change. */
  static final int MIN_SAMPLES = 10;

  /**
   * An inconclusive metric with fewer samples does not affect the verdict, if other metrics have
   * many more.
   */
  private static final int MIN_DECISIVE_SAMPLES = 30;

  /** The note on a metric that is inconclusive because the machine was busy. */
  static final String BUSY_NOTE = "the machine was busy";

  private static final int LARGE_FACTOR = 3;

  /**
   * The relative change that noise between two runs commonly adds, assumed when it cannot be
   * measured.
   */
  private static final double UNKNOWN_NOISE = 0.1;

  private record Quantile(double degreesOfFreedom, double tail) {}

  private final double tolerance;
  private final boolean comparable;
  private final double tailProbability;
  private final long maxSamples;
  private final boolean anyPrimary;
  private final Map<Quantile, Double> quantiles = new HashMap<>();

  SignificanceTest(List<ComparedMetric> all, double tolerance, boolean comparable) {
    this.tolerance = tolerance;
    this.comparable = comparable;
    tailProbability =
        // Bonferroni correction: ALPHA is split over two tails and all metrics, which is valid even
        // if they are correlated.
        ALPHA / 2 / Math.max(1, all.size());
    maxSamples = all.stream().mapToLong(m -> m.series().samples()).max().orElse(0);
    anyPrimary = all.stream().anyMatch(ComparedMetric::primary);
  }

  MetricChange evaluate(ComparedMetric metric) {
    MetricSeries series = metric.series();
    boolean test = series.allowsTest();
    double before = series.referenceMean();
    double difference = series.candidateMean() - before;
    double allowed = Math.max(tolerance * Math.abs(before), metric.minChange()) * (1 + 1e-9);
    double error = series.standardError(metric.noise());
    double margin =
        test ? error * quantile(metric.noise().degreesOfFreedom(), tailProbability) : Double.NaN;
    boolean few = !test && series.samples() < MIN_SAMPLES;
    boolean large = Math.abs(difference) > allowed;
    boolean worse = difference * metric.worseSign() > 0;
    boolean significant =
        large
            && (test
                ? Math.abs(series.difference()) > margin
                : few
                    ? isLargeChange(series)
                    : exceedsSamplingError(metric) && exceedsUnknownNoise(metric));

    ChangeVerdict verdict = ChangeVerdict.SAME;
    String note = "";
    if (!comparable) {
      verdict = ChangeVerdict.INCONCLUSIVE;
    } else if (significant && Math.abs(difference) - contention(metric, worse) > allowed) {
      verdict = worse ? ChangeVerdict.SLOWER : ChangeVerdict.FASTER;
    } else if ((significant && worse) || (!test && mayHideDoubling(metric))) {
      verdict = ChangeVerdict.INCONCLUSIVE;
      note = BUSY_NOTE;
    } else if (large && worse) {
      verdict = ChangeVerdict.INCONCLUSIVE;
      note = few ? "too few samples" : "may be noise";
    } else if (test && metric.primary() && worstCase(metric, error) > allowed) {
      verdict = ChangeVerdict.INCONCLUSIVE;
      note = "too noisy to tell";
    } else if (large) {
      note = few ? "too few samples" : "may be noise";
    } else if (Math.abs(difference) > tolerance * Math.abs(before) * (1 + 1e-9)) {
      note = "too small to count";
    }
    return new MetricChange(
        metric.name(),
        metric.unit(),
        verdict,
        before,
        series.candidateMean(),
        relativeChange(series.candidateMean(), before),
        relativeChange(series.candidateMeanPlus(-margin), before),
        relativeChange(series.candidateMeanPlus(margin), before),
        note,
        difference == 0 ? 0 : metric.worseSign() * difference / Math.abs(before),
        verdict != ChangeVerdict.INCONCLUSIVE || isDecisive(metric, note.equals(BUSY_NOTE)));
  }

  /**
   * How much of a change a busy machine could explain. With a test, the contention common to both
   * sides is already in the measured noise, so only the excess counts.
   */
  private static double contention(ComparedMetric metric, boolean worse) {
    Allowance added = metric.contention();
    double ofWorse = worse ? added.candidate() : added.reference();
    double ofBetter = worse ? added.reference() : added.candidate();
    return metric.series().allowsTest() ? Math.max(0, ofWorse - ofBetter) : ofWorse;
  }

  /** Whether contention in the reference could hide that the candidate takes twice as long. */
  private boolean mayHideDoubling(ComparedMetric metric) {
    MetricSeries series = metric.series();
    double hidden = metric.contention().masked();
    double undisturbed = Math.max(0, series.referenceMean() - hidden);
    return metric.worseSign() > 0
        && hidden > metric.minChange()
        && series.candidateMean() - undisturbed
            > Math.max(Math.max(1, tolerance) * undisturbed, metric.minChange());
  }

  /**
   * Without a test, a change just past the tolerance could as well be machine noise, so it must
   * clear a further margin.
   */
  private boolean exceedsUnknownNoise(ComparedMetric metric) {
    MetricSeries series = metric.series();
    double least =
        (tolerance + Math.min(tolerance, UNKNOWN_NOISE)) * Math.abs(series.referenceMean());
    return metric.outlier() || Math.abs(series.candidateMean() - series.referenceMean()) > least;
  }

  /** Where nothing has enough samples, as in a short log, a severalfold change still counts. */
  private boolean isLargeChange(MetricSeries series) {
    double least = Math.min(series.referenceMean(), series.candidateMean());
    double most = Math.max(series.referenceMean(), series.candidateMean());
    return maxSamples < MIN_SAMPLES && least > 0 && most >= LARGE_FACTOR * least;
  }

  /** Whether an inconclusive metric makes the whole comparison inconclusive. */
  private boolean isDecisive(ComparedMetric metric, boolean busy) {
    MetricSeries series = metric.series();
    if (series.samples() < Math.min(MIN_DECISIVE_SAMPLES, maxSamples / 2)) {
      return false;
    }
    // Among many tail latencies and error rates, one always looks worse through sampling error.
    return busy
        || metric.primary()
        || (series.allowsTest() ? exceedsSamplingError(metric) : !anyPrimary);
  }

  /**
   * The largest regression that the runs do not rule out: a one-sided confidence bound. It needs no
   * correction for multiple comparisons, since every metric must pass.
   */
  private double worstCase(ComparedMetric metric, double error) {
    double margin = metric.worseSign() * error * quantile(metric.noise().degreesOfFreedom(), ALPHA);
    return metric.worseSign()
        * (metric.series().candidateMeanPlus(margin) - metric.series().referenceMean());
  }

  private boolean exceedsSamplingError(ComparedMetric metric) {
    double direction = Math.signum(metric.series().difference());
    return metric.evidence().stream()
        .anyMatch(
            part ->
                part.difference() * direction
                    > part.samplingError()
                        * quantile(Math.clamp(part.samples() - 1, 1, 200), tailProbability));
  }

  private double quantile(double freedom, double tail) {
    return quantiles.computeIfAbsent(
        new Quantile(freedom, tail),
        key -> new TDistribution(freedom).inverseCumulativeProbability(1 - tail));
  }

  private static @Nullable Double relativeChange(double value, double of) {
    double share = (value - of) / Math.abs(of);
    return Double.isFinite(share) ? share : null;
  }
}
