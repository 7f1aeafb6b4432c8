package dev.proofload.analysis.scale;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The shape of the measured throughput, without fitting a model.
 *
 * @param knee the first level within 10% of the best
 */
record MeasuredCurve(Point first, Point knee, Point best, Point last) {
  /** Nothing, if no level had any throughput. */
  static Optional<MeasuredCurve> of(List<Point> points) {
    List<Point> levels = Point.means(points);
    return levels.stream()
        .filter(level -> level.throughput() > 0)
        .max(Comparator.comparingDouble(Point::throughput))
        .map(
            best ->
                new MeasuredCurve(levels.getFirst(), knee(levels, best), best, levels.getLast()));
  }

  private static Point knee(List<Point> levels, Point best) {
    return levels.stream()
        .filter(level -> level.throughput() >= 0.9 * best.throughput())
        .findFirst()
        .orElseThrow();
  }

  /**
   * Whether throughput is still growing: the last level is the best, and the knee is at or near it.
   */
  boolean growing() {
    return best.equals(last) && knee.users() >= 0.8 * last.users();
  }

  boolean falling() {
    return fallFromBest() >= 0.03;
  }

  /** How far the last level lies under the best, as a share of it. */
  double fallFromBest() {
    return 1 - last.throughput() / best.throughput();
  }
}
