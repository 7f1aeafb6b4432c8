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
 * Finds the modules whose running time explains a gauge's growth. Modules are scheduled at random,
 * so a soak is a randomized experiment: if a gauge rises faster whenever a module runs more, that
 * module is the cause.
 */
final class LeakAttribution {
  private static final int MIN_BLOCKS = 14;
  private static final double MIN_T_STATISTIC = 5;

  /**
   * The values of θ to try. At 0 all noise accumulates, as in a random walk; near 1 the readings
   * only scatter around the true level.
   */
  private static final double[] MA_COEFFICIENTS = {0, 0.3, 0.55, 0.75, 0.9};

  /** The range of the fraction of the growth that a suspect's fitted rate must account for. */
  private static final double MIN_SHARE = 0.25;

  private static final double MAX_SHARE = 1.7;

  /**
   * A module whose running time correlates with the growth.
   *
   * @param share how much of the growth it accounts for
   */
  record Suspect(String module, double share, double tStatistic) {
    private boolean isSignificant() {
      return tStatistic >= MIN_T_STATISTIC && share >= MIN_SHARE && share <= MAX_SHARE;
    }
  }

  private LeakAttribution() {}

  /**
   * The suspects, likeliest first. Noise can hide them at some time scales, so several are tried.
   */
  static List<Suspect> suspects(GaugeSegment segment, double perSecond) {
    List<Suspect> best = withMovingAverageNoise(withoutSpikes(segment), perSecond);
    for (int size = 1; segment.size() / size >= MIN_BLOCKS; size += Math.max(1, size / 2)) {
      GaugeSegment coarse = segment.downsample(size);
      // The design matrix is costly to build, and often the same for all four regressions.
      Map<List<Integer>, DesignMatrix> designs = new HashMap<>();
      for (double[] levels : List.of(coarse.mean(), coarse.minima())) {
        for (boolean withoutFalls : List.of(false, true)) {
          int[] rows = rows(levels, withoutFalls);
          DesignMatrix design =
              designs.computeIfAbsent(
                  Arrays.stream(rows).boxed().toList(), key -> DesignMatrix.of(coarse, rows, 0));
          double growth = perSecond * changes(coarse.time(), rows).getL1Norm();
          List<Suspect> found = regress(design, changes(levels, rows), growth);
          best = topTStatistic(found) > topTStatistic(best) ? found : best;
        }
      }
    }
    return best;
  }

  /**
   * A regression on unmerged samples, for readings that scatter around the true level, as with a
   * concurrent garbage collector. Differencing such readings gives MA(1) noise. Its θ is chosen by
   * maximum likelihood, which minimizes n × log(residual sum of squares) + Σ log v(i), with v as in
   * {@link #whitened}.
   */
  private static List<Suspect> withMovingAverageNoise(GaugeSegment segment, double perSecond) {
    List<Suspect> best = List.of();
    int[] rows = rows(segment.minima(), false);
    double lowest = Double.POSITIVE_INFINITY;
    for (double maCoefficient : rows.length < MIN_BLOCKS ? new double[0] : MA_COEFFICIENTS) {
      DesignMatrix design = DesignMatrix.of(segment, rows, maCoefficient);
      RealVector rises = whitened(changes(segment.minima(), rows), maCoefficient);
      RealVector left = design.controls.residual(rises);
      double explained =
          design.modules.stream()
              .mapToDouble(module -> Math.max(0, module.residual.unitVector().dotProduct(left)))
              .max()
              .orElse(0);
      double deviance =
          rows.length * Math.log(left.dotProduct(left) - explained * explained)
              + Arrays.stream(variances(rows.length, maCoefficient)).map(Math::log).sum();
      if (deviance < lowest) {
        lowest = deviance;
        best = regress(design, rises, perSecond * segment.seconds());
      }
    }
    return best;
  }

  /**
   * Drops readings far above the following ones, since they include uncollected garbage. The last
   * reading cannot be checked, so it is dropped too.
   */
  private static GaugeSegment withoutSpikes(GaugeSegment segment) {
    double[] floor = segment.minima();
    double most = 4 * medianAbsoluteDeviation(changes(floor, rows(floor, false)).toArray());
    return segment.select(
        IntStream.range(0, floor.length - 1)
            .filter(i -> floor[i] - floor[i + 1] <= most)
            .filter(i -> floor[i] - floor[Math.min(i + 2, floor.length - 1)] <= most)
            .toArray());
  }

  /**
   * Decorrelates changes y whose noise is MA(1), e(i) − θ·e(i − 1), by the innovations algorithm.
   * The unpredictable part of y(i) is u(i) = y(i) + θ·u(i − 1) / v(i − 1), with the relative
   * variance v(i) = 1 + θ² − θ² / v(i − 1) and v(0) = 1 + θ². The result is u(i) / sqrt(v(i)).
   */
  private static RealVector whitened(RealVector changes, double maCoefficient) {
    double[] values = changes.toArray();
    double[] variances = variances(values.length, maCoefficient);
    double carried = 0;
    for (int i = 0; i < values.length; i++) {
      double innovation = values[i] + carried;
      carried = maCoefficient * innovation / variances[i];
      values[i] = innovation / Math.sqrt(variances[i]);
    }
    return new ArrayRealVector(values, false);
  }

  private static double[] variances(int count, double maCoefficient) {
    double square = maCoefficient * maCoefficient;
    return DoubleStream.iterate(1 + square, before -> 1 + square - square / before)
        .limit(count)
        .toArray();
  }

  private static double topTStatistic(List<Suspect> suspects) {
    return suspects.isEmpty() ? 0 : suspects.getFirst().tStatistic();
  }

  /**
   * Regresses the gauge's changes on each module's running time in the same intervals. Forward
   * selection picks up to three significant modules.
   */
  private static List<Suspect> regress(DesignMatrix design, RealVector rises, double growth) {
    List<Suspect> suspects = new ArrayList<>();
    RealVector left = design.controls.residual(rises);
    List<Regressor> modules = design.modules;
    while (suspects.size() < 3) {
      int freedom = rises.getDimension() - design.controls.basis.size() - suspects.size() - 1;
      Regressor next = null;
      Suspect likeliest = new Suspect("", 0, 0);
      for (Regressor module : modules) {
        Suspect suspect = fit(module.name, module.residual, left, freedom, module.seconds / growth);
        if (suspect.tStatistic() > likeliest.tStatistic()) {
          next = module;
          likeliest = suspect;
        }
      }
      if (next == null || !likeliest.isSignificant()) {
        break;
      }
      suspects.add(likeliest);
      Projection named = new Projection();
      named.add(next.residual);
      left = named.residual(left);
      modules = Regressor.residualsAfter(named, modules.stream());
    }
    return suspects;
  }

  /**
   * The controls, which explain changes without a leak, and each module's running time with the
   * controls projected out.
   */
  private record DesignMatrix(Projection controls, List<Regressor> modules) {
    static DesignMatrix of(GaugeSegment segment, int[] rows, double maCoefficient) {
      Function<double[], RealVector> steps =
          values -> whitened(changes(values, rows), maCoefficient);
      Projection known = new Projection();
      known.add(steps.apply(segment.time()));
      // Controls for what a module holds only while it runs, which is not a leak.
      if (rows.length >= 4 * segment.instanceCounts().size()) {
        segment.instanceCounts().values().forEach(running -> known.add(steps.apply(running)));
      }
      Stream<Regressor> modules =
          segment.runTimes().entrySet().stream()
              .map(
                  module ->
                      new Regressor(
                          module.getKey(),
                          changes(module.getValue(), rows).getL1Norm(),
                          steps.apply(module.getValue())));
      return new DesignMatrix(known, Regressor.residualsAfter(known, modules));
    }
  }

  /**
   * A module's running time per interval, and its residual after the controls are projected out.
   */
  private record Regressor(String name, double seconds, RealVector runTime, RealVector residual) {
    Regressor(String name, double seconds, RealVector runTime) {
      this(name, seconds, runTime, runTime);
    }

    /** Projects {@code known} out of each regressor, and drops those that it explains entirely. */
    static List<Regressor> residualsAfter(Projection known, Stream<Regressor> modules) {
      return modules
          .map(
              module ->
                  new Regressor(
                      module.name, module.seconds, module.runTime, known.residual(module.residual)))
          .filter(module -> module.residual.getNorm() > 1e-3 * module.runTime.getNorm())
          .toList();
    }
  }

  /**
   * Least squares through the origin: the slope is b = x·y / x·x, with the standard error |y − bx|
   * / (|x| × sqrt(freedom)). A small term keeps the error of a perfect fit above 0.
   */
  private static Suspect fit(
      String module, RealVector ran, RealVector rises, int freedom, double toShare) {
    double rate = ran.dotProduct(rises) / ran.dotProduct(ran);
    double error = rises.getDistance(ran.mapMultiply(rate)) + 1e-6 * rises.getNorm();
    double tStatistic = rate * ran.getNorm() / error * Math.sqrt(freedom);
    return new Suspect(module, rate * toShare, Double.isFinite(tStatistic) ? tStatistic : 0);
  }

  /**
   * The indices of the changes to regress. {@code withoutFalls} leaves out the large drops from
   * garbage collections, which are outliers and say nothing about a leak.
   */
  private static int[] rows(double[] levels, boolean withoutFalls) {
    int[] all = IntStream.range(1, levels.length).toArray();
    if (!withoutFalls) {
      return all;
    }
    double[] changes = changes(levels, all).toArray();
    double lowest =
        Math.min(0, new Median().evaluate(changes) - 6 * medianAbsoluteDeviation(changes));
    return Arrays.stream(all).filter(row -> changes[row - 1] >= lowest).toArray();
  }

  /** The median absolute deviation. */
  private static double medianAbsoluteDeviation(double[] values) {
    double middle = new Median().evaluate(values);
    return new Median().evaluate(Arrays.stream(values).map(v -> Math.abs(v - middle)).toArray());
  }

  private static RealVector changes(double[] values, int[] rows) {
    return new ArrayRealVector(
        Arrays.stream(rows).mapToDouble(row -> values[row] - values[row - 1]).toArray(), false);
  }

  /** Removes from a series its projection on the series added so far (Gram-Schmidt). */
  private static final class Projection {
    final List<RealVector> basis = new ArrayList<>();

    void add(RealVector series) {
      RealVector own = residual(series);
      if (own.getNorm() > 1e-6 * series.getNorm()) {
        basis.add(own.unitVector());
      }
    }

    RealVector residual(RealVector series) {
      RealVector rest = series.copy();
      if (series.getNorm() > 0) { // A shortcut: with many modules, most series are all zero.
        basis.forEach(unit -> rest.combineToSelf(1, -rest.dotProduct(unit), unit));
      }
      return rest;
    }
  }
}
