package dev.proofload.analysis.soak;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  /** From noise that all lasts, as a random walk's, to noise of which nearly none does. */
  private static final double[] SCATTERS = {0, 0.3, 0.55, 0.75, 0.9};

  /** The least and the most of the growth that a module's own rate may account for. */
  private static final double LEAST_SHARE = 0.25;

  private static final double MOST_SHARE = 1.7;

  /**
   * A module that the growth follows.
   *
   * @param share how much of the growth it accounts for
   */
  record Suspect(String module, double share, double certainty) {
    private boolean convincing() {
      return certainty >= CERTAIN && share >= LEAST_SHARE && share <= MOST_SHARE;
    }
  }

  private Blame() {}

  /** The suspects, the likeliest first. Noise hides them at some scales, so each is tried. */
  static List<Suspect> of(Course course, double perSecond) {
    List<Suspect> best = throughScatter(withoutSpikes(course), perSecond);
    for (int size = 1; course.size() / size >= FEWEST_BLOCKS; size += Math.max(1, size / 2)) {
      Course coarse = course.coarse(size);
      // The modules' side of a regression is the costly one, and often the same for all four.
      Map<List<Integer>, Design> designs = new HashMap<>();
      for (double[] levels : List.of(coarse.mean(), coarse.floor())) {
        for (boolean withoutFalls : List.of(false, true)) {
          int[] rows = rows(levels, withoutFalls);
          Design design =
              designs.computeIfAbsent(
                  Arrays.stream(rows).boxed().toList(), key -> Design.of(coarse, rows, 0));
          double growth = perSecond * changes(coarse.time(), rows).getL1Norm();
          List<Suspect> found = among(design, changes(levels, rows), growth);
          best = certainty(found) > certainty(best) ? found : best;
        }
      }
    }
    return best;
  }

  /**
   * Uses every sample where readings scatter around the true level, as a concurrent collector's do.
   * How much of the noise is scatter and how much lasts is chosen by likelihood.
   */
  private static List<Suspect> throughScatter(Course course, double perSecond) {
    List<Suspect> best = List.of();
    int[] rows = rows(course.floor(), false);
    double lowest = Double.POSITIVE_INFINITY;
    for (double scatter : rows.length < FEWEST_BLOCKS ? new double[0] : SCATTERS) {
      Design design = Design.of(course, rows, scatter);
      RealVector rises = whitened(changes(course.floor(), rows), scatter);
      RealVector left = design.known.rest(rises);
      double explained =
          design.modules.stream()
              .mapToDouble(module -> Math.max(0, module.own.unitVector().dotProduct(left)))
              .max()
              .orElse(0);
      double deviance =
          rows.length * Math.log(left.dotProduct(left) - explained * explained)
              + Arrays.stream(variances(rows.length, scatter)).map(Math::log).sum();
      if (deviance < lowest) {
        lowest = deviance;
        best = among(design, rises, perSecond * course.seconds());
      }
    }
    return best;
  }

  /** Leaves out readings far above the next ones: they hold garbage. The last has no next one. */
  private static Course withoutSpikes(Course course) {
    double[] floor = course.floor();
    double most = 4 * spread(changes(floor, rows(floor, false)).toArray());
    return course.only(
        IntStream.range(0, floor.length - 1)
            .filter(i -> floor[i] - floor[i + 1] <= most)
            .filter(i -> floor[i] - floor[Math.min(i + 2, floor.length - 1)] <= most)
            .toArray());
  }

  /** Makes changes independent whose noise is a moving average, e(i) - scatter * e(i - 1). */
  private static RealVector whitened(RealVector changes, double scatter) {
    double[] values = changes.toArray();
    double[] variances = variances(values.length, scatter);
    double carried = 0;
    for (int i = 0; i < values.length; i++) {
      double innovation = values[i] + carried;
      carried = scatter * innovation / variances[i];
      values[i] = innovation / Math.sqrt(variances[i]);
    }
    return new ArrayRealVector(values, false);
  }

  private static double[] variances(int count, double scatter) {
    double square = scatter * scatter;
    return DoubleStream.iterate(1 + square, before -> 1 + square - square / before)
        .limit(count)
        .toArray();
  }

  private static double certainty(List<Suspect> suspects) {
    return suspects.isEmpty() ? 0 : suspects.getFirst().certainty();
  }

  /** Regresses each change of the level on the time that each module ran meanwhile. */
  private static List<Suspect> among(Design design, RealVector rises, double growth) {
    List<Suspect> suspects = new ArrayList<>();
    RealVector left = design.known.rest(rises);
    List<Regressor> modules = design.modules;
    while (suspects.size() < 3) {
      int freedom = rises.getDimension() - design.known.basis.size() - suspects.size() - 1;
      Regressor next = null;
      Suspect likeliest = new Suspect("", 0, 0);
      for (Regressor module : modules) {
        Suspect suspect = fit(module.name, module.own, left, freedom, module.seconds / growth);
        if (suspect.certainty() > likeliest.certainty()) {
          next = module;
          likeliest = suspect;
        }
      }
      if (next == null || !likeliest.convincing()) {
        break;
      }
      suspects.add(likeliest);
      Projection named = new Projection();
      named.add(next.own);
      left = named.rest(left);
      modules = Regressor.beyond(named, modules.stream());
    }
    return suspects;
  }

  /** What explains a change without a leak, and each module's running time beyond that. */
  private record Design(Projection known, List<Regressor> modules) {
    static Design of(Course course, int[] rows, double scatter) {
      Function<double[], RealVector> steps = values -> whitened(changes(values, rows), scatter);
      Projection known = new Projection();
      known.add(steps.apply(course.time()));
      // What a module holds only while it runs is no leak.
      if (rows.length >= 4 * course.running().size()) {
        course.running().values().forEach(running -> known.add(steps.apply(running)));
      }
      Stream<Regressor> modules =
          course.ran().entrySet().stream()
              .map(
                  module ->
                      new Regressor(
                          module.getKey(),
                          changes(module.getValue(), rows).getL1Norm(),
                          steps.apply(module.getValue())));
      return new Design(known, Regressor.beyond(known, modules));
    }
  }

  /** The time that a module {@code ran}, and the part of that which nothing known explains. */
  private record Regressor(String name, double seconds, RealVector ran, RealVector own) {
    Regressor(String name, double seconds, RealVector ran) {
      this(name, seconds, ran, ran);
    }

    /** Those that still have a part of their own. */
    static List<Regressor> beyond(Projection known, Stream<Regressor> modules) {
      return modules
          .map(
              module ->
                  new Regressor(module.name, module.seconds, module.ran, known.rest(module.own)))
          .filter(module -> module.own.getNorm() > 1e-3 * module.ran.getNorm())
          .toList();
    }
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
    double lowest = Math.min(0, new Median().evaluate(changes) - 6 * spread(changes));
    return Arrays.stream(all).filter(row -> changes[row - 1] >= lowest).toArray();
  }

  /** The median absolute deviation. */
  private static double spread(double[] values) {
    double middle = new Median().evaluate(values);
    return new Median().evaluate(Arrays.stream(values).map(v -> Math.abs(v - middle)).toArray());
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
      if (series.getNorm() > 0) { // Of many modules, most did not run.
        basis.forEach(unit -> rest.combineToSelf(1, -rest.dotProduct(unit), unit));
      }
      return rest;
    }
  }
}
