package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.Series.Noise;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.special.Gamma;
import org.hipparchus.stat.StatUtils;

/**
 * A few runs say little about one method's noise, but much about that of fifty. This draws each
 * method's variance towards the others', as far as they are alike: Smyth's moderated t-statistic.
 */
final class SharedNoise {
  private static final int FEWEST = 10;

  /** Methods share a machine, so they are worth fewer runs than their number suggests. */
  private static final double MOST_FREEDOM = 10;

  /** Some methods are this much noisier than the typical one. */
  private static final double NOISIEST = 1.5;

  private SharedNoise() {}

  /** For series that all have the same number of runs. */
  static Function<Series, Noise> among(List<Series> all) {
    List<Noise> known =
        all.stream()
            .filter(series -> series.logarithmic() && series.allowsTest())
            .map(Series::betweenRuns)
            .filter(noise -> noise.variance() > 0)
            .toList();
    if (known.size() < FEWEST) {
      return Series::betweenRuns;
    }
    Noise prior = prior(known);
    return series -> {
      Noise own = series.betweenRuns();
      double freedom = own.freedom() + prior.freedom();
      double squares = own.variance() * own.freedom() + prior.variance() * prior.freedom();
      return series.logarithmic() ? new Noise(squares / freedom, freedom) : own;
    };
  }

  /**
   * With one run a side: how far the methods moved together, and how far noise alone would move one
   * of them from that. The reach is 0 if they are too few to tell.
   */
  record Scatter(double usual, double reach) {
    boolean hides(Series series) {
      double shift = Math.abs(series.shift());
      return reach > 0 && shift < reach + (singlesOut(series) ? 0 : Math.abs(usual));
    }

    boolean singlesOut(Series series) {
      return reach > 0 && Math.abs(series.shift() - usual) >= reach;
    }
  }

  /** Medians keep the few that did change out of it. */
  static Scatter scatter(List<Series> all) {
    double[] shifts = all.stream().filter(Series::logarithmic).mapToDouble(Series::shift).toArray();
    if (shifts.length < FEWEST) {
      return new Scatter(0, 0);
    }
    double usual = StatUtils.percentile(shifts, 50);
    double off =
        StatUtils.percentile(
            DoubleStream.of(shifts).map(shift -> Math.abs(shift - usual)).toArray(), 50);
    NormalDistribution normal = new NormalDistribution();
    return new Scatter(
        usual,
        NOISIEST
            * off
            / normal.inverseCumulativeProbability(0.75)
            * normal.inverseCumulativeProbability(1 - Referee.RISK / 2 / shifts.length));
  }

  private static Noise prior(List<Noise> known) {
    double half = known.getFirst().freedom() / 2;
    double[] logs = known.stream().mapToDouble(noise -> Math.log(noise.variance())).toArray();
    double unlike = StatUtils.variance(logs) - Gamma.trigamma(half);
    double priorHalf =
        unlike <= Gamma.trigamma(MOST_FREEDOM / 2)
            ? MOST_FREEDOM / 2
            : new BrentSolver().solve(500, x -> Gamma.trigamma(x) - unlike, 1e-4, MOST_FREEDOM / 2);
    return new Noise(Math.exp(StatUtils.mean(logs) - bias(half) + bias(priorHalf)), 2 * priorHalf);
  }

  /** By how much the logarithm of an estimated variance falls short on average. */
  private static double bias(double halfFreedom) {
    return Gamma.digamma(halfFreedom) - Math.log(halfFreedom);
  }
}
