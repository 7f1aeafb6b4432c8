package dev.proofload.analysis.scale;

import dev.proofload.analysis.scale.Scalability.Doubt;
import dev.proofload.analysis.scale.Scalability.Range;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides how far to trust a fit. The law can only bend sharply by turning down, so it predicts a
 * peak for many curves that merely flatten. A peak is reported only if the measured points support
 * it.
 */
final class ScalabilityEstimator {
  // Thresholds for the fit's residual error, as a fraction of the best throughput.
  private static final double EXACT_SCATTER = 0.0003;
  private static final double CLOSE_SCATTER = 0.03;
  private static final double POOR_SCATTER = 0.08;

  /** How far beyond the highest level a peak may be predicted, as a factor. */
  private static final double MAX_EXTRAPOLATION = 4;

  private final List<Point> points;
  private final List<Integer> generatorLimited;

  /**
   * {@code generatorLimited} lists the levels that were left out because the generator was the
   * bottleneck.
   */
  ScalabilityEstimator(List<Point> points, List<Integer> generatorLimited) {
    this.points = List.copyOf(points);
    this.generatorLimited = generatorLimited;
  }

  Scalability scalability() {
    Optional<MeasuredCurve> measured = MeasuredCurve.of(points);
    Double knee = measured.map(curve -> curve.knee().users()).orElse(null);
    long levels = Point.means(points).stream().filter(level -> level.throughput() > 0).count();
    if (levels < Scalability.MIN_LEVELS) {
      String sentence = ScalabilityMessages.tooFewLevels(measured, levels, generatorLimited);
      Doubt doubt = generatorLimited.isEmpty() ? Doubt.TOO_FEW_LEVELS : Doubt.GENERATOR_LIMITED;
      return new Scalability(
          sentence, null, null, null, null, null, knee, Map.of(), null, doubt, points);
    }
    MeasuredCurve curve = measured.orElseThrow();
    UslFit free = UslFit.of(points, true);
    boolean turns =
        curve.growing() || showsFall(free, curve) || relativeScatter(free, curve) < CLOSE_SCATTER;
    UslFit fit = turns ? free : UslFit.of(points, false);
    Law law = fit.law();
    double scatter = relativeScatter(fit, curve);
    Doubt doubt =
        !generatorLimited.isEmpty()
            ? Doubt.GENERATOR_LIMITED
            : scatter > POOR_SCATTER ? Doubt.POOR_FIT : null;
    boolean suggested = doubt == null && suggestsPeak(fit, curve);
    boolean peaks = suggested && (showsFall(fit, curve) || scatter < EXACT_SCATTER);
    return new Scalability(
        doubt != null
            ? ScalabilityMessages.unreliableFit(curve, scatter, generatorLimited)
            : peaks
                ? ScalabilityMessages.peak(curve, law)
                : ScalabilityMessages.noPeak(curve, fit, suggested),
        law.contention(),
        law.coherency(),
        law.singleRate(),
        peaks ? law.peakUsers() : null,
        peaks ? law.throughput(law.peakUsers()) : null,
        knee,
        intervals(fit, peaks),
        scatter,
        doubt,
        points);
  }

  private static double relativeScatter(UslFit fit, MeasuredCurve curve) {
    return fit.residualError() / curve.best().throughput();
  }

  /**
   * Whether the last level fell by more than noise, and by half of what the law predicts or more.
   */
  private static boolean showsFall(UslFit fit, MeasuredCurve curve) {
    Law law = fit.law();
    double claimed =
        1 - law.throughput(curve.last().users()) / law.throughput(curve.best().users());
    return (curve.falling() || curve.fallFromBest() > 2 * relativeScatter(fit, curve))
        && curve.fallFromBest() >= claimed / 2;
  }

  private static boolean suggestsPeak(UslFit fit, MeasuredCurve curve) {
    double peak = fit.law().peakUsers();
    return fit.law().coherency() > fit.margin(0, 0, 1)
        && peak >= curve.first().users()
        && peak <= MAX_EXTRAPOLATION * curve.last().users();
  }

  private static Map<String, Range> intervals(UslFit fit, boolean peaks) {
    Law law = fit.law();
    double max = Double.MAX_VALUE;
    Map<String, Range> intervals = new LinkedHashMap<>();
    intervals.put("contention", around(law.contention(), fit.margin(0, 1, 0), 1));
    intervals.put("coherency", around(law.coherency(), fit.margin(0, 0, 1), max));
    intervals.put("single_rate", around(law.singleRate(), fit.margin(1, 0, 0), max));
    if (peaks) {
      double peak = law.peakUsers();
      // Delta method: N = sqrt((1 − σ) / κ) has the derivatives −1 / (2κN) in σ and −N / (2κ) in κ.
      // Their common sign does not affect the margin.
      double margin = fit.margin(0, 0.5 / (law.coherency() * peak), 0.5 * peak / law.coherency());
      intervals.put("peak_users", around(peak, margin, max));
    }
    return intervals;
  }

  private static Range around(double value, double margin, double max) {
    return new Range(Math.max(0, value - margin), Math.min(max, value + margin));
  }
}
