package dev.proofload.analysis.scale;

import dev.proofload.analysis.scale.Scalability.Doubt;
import dev.proofload.analysis.scale.Scalability.Range;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides how much of a fit to believe. The law can only bend sharply by turning down, so it gives
 * a peak to many a curve that merely flattens; a peak counts only where the points bear it out.
 */
final class Curve {
  // Each is a scatter, as a share of the best throughput.
  private static final double EXACT = 0.0003;
  private static final double CLOSE = 0.03;
  private static final double POOR = 0.08;

  /** How far beyond the highest level a peak may be predicted, as a factor. */
  private static final double REACH = 4;

  private final List<Point> points;
  private final List<Integer> limited;

  /** {@code limited} are the levels that were left out because the generator set their pace. */
  Curve(List<Point> points, List<Integer> limited) {
    this.points = List.copyOf(points);
    this.limited = limited;
  }

  Scalability scalability() {
    Optional<Shape> measured = Shape.of(points);
    Double knee = measured.map(shape -> shape.knee().users()).orElse(null);
    long levels = Point.means(points).stream().filter(level -> level.throughput() > 0).count();
    if (levels < Scalability.FEWEST_LEVELS) {
      String sentence = Wording.unfitted(measured, levels, limited);
      Doubt doubt = limited.isEmpty() ? Doubt.TOO_FEW_LEVELS : Doubt.GENERATOR_LIMITED;
      return new Scalability(
          sentence, null, null, null, null, null, knee, Map.of(), null, doubt, points);
    }
    Shape shape = measured.orElseThrow();
    Fit free = Fit.of(points, true);
    boolean turns = shape.growing() || falls(free, shape) || share(free, shape) < CLOSE;
    Fit fit = turns ? free : Fit.of(points, false);
    Law law = fit.law();
    double scatter = share(fit, shape);
    Doubt doubt =
        !limited.isEmpty() ? Doubt.GENERATOR_LIMITED : scatter > POOR ? Doubt.POOR_FIT : null;
    boolean suggested = doubt == null && suggestsPeak(fit, shape);
    boolean peaks = suggested && (falls(fit, shape) || scatter < EXACT);
    return new Scalability(
        doubt != null
            ? Wording.doubted(shape, scatter, limited)
            : peaks ? Wording.peak(shape, law) : Wording.noPeak(shape, fit, suggested),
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

  private static double share(Fit fit, Shape shape) {
    return fit.scatter() / shape.best().throughput();
  }

  /** Whether the last level fell by more than noise, and by half of what the law claims or more. */
  private static boolean falls(Fit fit, Shape shape) {
    Law law = fit.law();
    double claimed =
        1 - law.throughput(shape.last().users()) / law.throughput(shape.best().users());
    return (shape.falling() || shape.fall() > 2 * share(fit, shape)) && shape.fall() >= claimed / 2;
  }

  private static boolean suggestsPeak(Fit fit, Shape shape) {
    double peak = fit.law().peakUsers();
    return fit.law().coherency() > fit.margin(0, 0, 1)
        && peak >= shape.first().users()
        && peak <= REACH * shape.last().users();
  }

  private static Map<String, Range> intervals(Fit fit, boolean peaks) {
    Law law = fit.law();
    double most = Double.MAX_VALUE;
    Map<String, Range> intervals = new LinkedHashMap<>();
    intervals.put("contention", around(law.contention(), fit.margin(0, 1, 0), 1));
    intervals.put("coherency", around(law.coherency(), fit.margin(0, 0, 1), most));
    intervals.put("single_rate", around(law.singleRate(), fit.margin(1, 0, 0), most));
    if (peaks) {
      double peak = law.peakUsers();
      // The slopes of the square root of (1 − σ) / κ.
      double margin = fit.margin(0, 0.5 / (law.coherency() * peak), 0.5 * peak / law.coherency());
      intervals.put("peak_users", around(peak, margin, most));
    }
    return intervals;
  }

  private static Range around(double value, double margin, double most) {
    return new Range(Math.max(0, value - margin), Math.min(most, value + margin));
  }
}
