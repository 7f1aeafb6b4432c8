package dev.proofload.analysis.soak;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealVector;
import org.hipparchus.stat.descriptive.rank.Median;

/**
 * Finds the modules whose running time explains a gauge's growth. The mix is drawn at random, so it
 * is an experiment: a gauge that rises faster whenever a module runs more does so because of it.
 */
final class Blame {
  private static final int FEWEST_BLOCKS = 14;
  private static final double CERTAIN = 5;

  /** The least and the most of the growth that a module's own rate may account for. */
  private static final double LEAST_SHARE = 0.25;

  private static final double MOST_SHARE = 1.7;

  /**
   * A module that the growth follows.
   *
   * @param share how much of the growth it accounts for
   */
  record Suspect(String module, double share, double certainty) {}

  private Blame() {}

  /** The suspects, the likeliest first. Noise hides them at some scales, so each is tried. */
  static List<Suspect> of(Course course, double perSecond) {
    List<Suspect> best = List.of();
    for (int size = 1; course.size() / size >= FEWEST_BLOCKS; size += Math.max(1, size / 2)) {
      Course coarse = course.coarse(size);
      for (double[] levels : List.of(coarse.mean(), coarse.floor())) {
        for (boolean withoutFalls : List.of(false, true)) {
          List<Suspect> found = among(coarse, levels, withoutFalls, perSecond);
          best = certainty(found) > certainty(best) ? found : best;
        }
      }
    }
    return best;
  }

  private static double certainty(List<Suspect> suspects) {
    return suspects.isEmpty() ? 0 : suspects.getFirst().certainty();
  }

  /** Regresses each change of the level on the time that each module ran meanwhile. */
  private static List<Suspect> among(
      Course course, double[] levels, boolean withoutFalls, double perSecond) {
    int[] rows = rows(levels, withoutFalls);
    Projection known = new Projection();
    known.add(changes(course.time(), rows));
    // What a module holds only while it runs is no leak.
    if (rows.length >= 4 * course.running().size()) {
      course.running().values().forEach(running -> known.add(changes(running, rows)));
    }
    Map<String, RealVector> ran = new LinkedHashMap<>();
    course.ran().forEach((module, seconds) -> ran.put(module, changes(seconds, rows)));
    RealVector rises = changes(levels, rows);
    double growth = perSecond * changes(course.time(), rows).getL1Norm();
    List<Suspect> suspects = new ArrayList<>();
    while (suspects.size() < 3) {
      RealVector left = known.rest(rises);
      int freedom = rows.length - known.basis.size() - 1;
      var next =
          ran.entrySet().stream()
              .map(
                  module -> {
                    RealVector own = known.rest(module.getValue());
                    double whole = module.getValue().getL1Norm();
                    return own.getNorm() <= 1e-3 * module.getValue().getNorm()
                        ? new Suspect(module.getKey(), 0, 0)
                        : fit(module.getKey(), own, left, freedom, whole / growth);
                  })
              .max(Comparator.comparingDouble(Suspect::certainty))
              .filter(s -> s.certainty() >= CERTAIN)
              .filter(s -> s.share() >= LEAST_SHARE && s.share() <= MOST_SHARE);
      if (next.isEmpty()) {
        break;
      }
      suspects.add(next.get());
      known.add(changes(course.ran().getOrDefault(next.get().module(), course.time()), rows));
    }
    return suspects;
  }

  private static Suspect fit(
      String module, RealVector ran, RealVector rises, int freedom, double toShare) {
    double rate = ran.dotProduct(rises) / ran.dotProduct(ran);
    double error = rises.getDistance(ran.mapMultiply(rate)) + 1e-6 * rises.getNorm();
    double certainty = rate * ran.getNorm() / error * Math.sqrt(freedom);
    return new Suspect(module, rate * toShare, Double.isFinite(certainty) ? certainty : 0);
  }

  /** The changes to look at. A collection's fall is far out of line, and tells nothing. */
  private static int[] rows(double[] levels, boolean withoutFalls) {
    int[] all = IntStream.range(1, levels.length).toArray();
    if (!withoutFalls) {
      return all;
    }
    double[] changes = changes(levels, all).toArray();
    double middle = new Median().evaluate(changes);
    double spread =
        new Median().evaluate(Arrays.stream(changes).map(c -> Math.abs(c - middle)).toArray());
    double lowest = Math.min(0, middle - 6 * spread);
    return Arrays.stream(all).filter(row -> changes[row - 1] >= lowest).toArray();
  }

  private static RealVector changes(double[] values, int[] rows) {
    return new ArrayRealVector(
        Arrays.stream(rows).mapToDouble(row -> values[row] - values[row - 1]).toArray(), false);
  }

  /** Takes out of a series whatever the series added so far can explain. */
  private static final class Projection {
    final List<RealVector> basis = new ArrayList<>();

    void add(RealVector series) {
      RealVector own = rest(series);
      if (own.getNorm() > 1e-6 * series.getNorm()) {
        basis.add(own.unitVector());
      }
    }

    RealVector rest(RealVector series) {
      RealVector rest = series.copy();
      basis.forEach(unit -> rest.combineToSelf(1, -rest.dotProduct(unit), unit));
      return rest;
    }
  }
}
