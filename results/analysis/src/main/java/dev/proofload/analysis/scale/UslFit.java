package dev.proofload.analysis.scale;

import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.DecompositionSolver;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;

/**
 * A least-squares fit of the Universal Scalability Law, with 0 ≤ σ ≤ 1 and κ ≥ 0.
 *
 * @param residualError the residual standard error, in throughput
 * @param marginMatrix M such that a function of λ, σ and κ with the gradient g has the 95% margin
 *     |gᵀM|
 */
record UslFit(Law law, double residualError, RealMatrix marginMatrix) {
  private static final int MAX_ITERATIONS = 200;

  /** Stands in for the margin when the levels cannot separate the three terms. */
  private static final double UNKNOWN_MARGIN = 1e9;

  /** The sets of terms that may be above 0, simplest first. */
  private static final int[][] SUBSETS = {{0}, {1}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}};

  /** Needs four levels with some throughput. Without {@code coherency} κ is held at 0. */
  static UslFit of(List<Point> points, boolean coherency) {
    Law law = solve(points, coherency);
    int freedom = points.size() - (coherency ? 3 : 2);
    double scatter = Math.sqrt(sumOfSquares(points, law) / freedom);
    double t = new TDistribution(freedom).inverseCumulativeProbability(0.975);
    RealMatrix slopes =
        MatrixUtils.createRealMatrix(
            points.stream().map(point -> gradient(law, point.users())).toArray(double[][]::new));
    // The covariance is s²(JᵀJ)⁻¹ for the Jacobian J. With J = QR that is s²R⁻¹R⁻ᵀ, so a function
    // with the gradient g has the standard error s|gᵀR⁻¹|.
    RealMatrix r = new QRDecomposition(slopes).getR().getSubMatrix(0, 2, 0, 2);
    DecompositionSolver solver = new QRDecomposition(r).getSolver();
    RealMatrix inverse =
        solver.isNonSingular()
            ? solver.getInverse()
            : MatrixUtils.createRealIdentityMatrix(3).scalarMultiply(UNKNOWN_MARGIN);
    return new UslFit(law, scatter, inverse.scalarMultiply(t * scatter));
  }

  /**
   * Half the width of the 95% confidence interval of a function with this gradient in λ, σ and κ.
   */
  double margin(double... gradient) {
    return marginMatrix.preMultiply(new ArrayRealVector(gradient)).getNorm();
  }

  /**
   * Gauss-Newton on {@code N / X = D = a + bN + cN(N − 1)}, where a = (1 − σ) / λ, b = σ / λ and c
   * = κ / λ, so that the bounds are just a, b, c ≥ 0.
   *
   * <p>Near a guess x, X = N / D is about 2x − (x² / N)D. Each step therefore solves the linear,
   * non-negative least-squares problem (x² / N)D = 2x − X. The first guess is the measured X.
   */
  private static Law solve(List<Point> points, boolean coherency) {
    RealVector terms = gaussNewtonStep(points, points, coherency);
    double squares = sumOfSquares(points, law(terms));
    for (int i = 0; i < MAX_ITERATIONS; i++) {
      Law law = law(terms);
      List<Point> fitted =
          points.stream().map(p -> new Point(p.users(), law.throughput(p.users()))).toList();
      RealVector next = gaussNewtonStep(points, fitted, coherency);
      for (int halved = 0; halved < 30 && !(sumOfSquares(points, law(next)) <= squares); halved++) {
        next = next.combine(0.5, 0.5, terms);
      }
      double fewer = sumOfSquares(points, law(next));
      if (!(fewer < squares * (1 - 1e-13))) {
        break;
      }
      terms = next;
      squares = fewer;
    }
    return law(terms);
  }

  private static RealVector gaussNewtonStep(
      List<Point> points, List<Point> guess, boolean coherency) {
    RealMatrix design = MatrixUtils.createRealMatrix(points.size(), 3);
    RealVector target = new ArrayRealVector(points.size());
    for (int i = 0; i < points.size(); i++) {
      double n = points.get(i).users();
      double x = guess.get(i).throughput();
      design.setRow(i, new double[] {x * x / n, x * x, coherency ? x * x * (n - 1) : 0});
      target.setEntry(i, 2 * x - points.get(i).throughput());
    }
    int[] rows = IntStream.range(0, points.size()).toArray();
    // The fallback if no subset fits: a flat line at the highest throughput.
    double top = points.stream().mapToDouble(Point::throughput).max().orElseThrow();
    RealVector best = new ArrayRealVector(new double[] {0, 1 / top, 0});
    double least = Double.POSITIVE_INFINITY;
    for (int[] subset : SUBSETS) {
      RealMatrix part = design.getSubMatrix(rows, subset);
      DecompositionSolver solver = new QRDecomposition(part).getSolver();
      if (solver.isNonSingular()) {
        RealVector solution = solver.solve(target);
        double miss = part.operate(solution).getDistance(target);
        // An extra term must improve the fit by more than rounding error.
        if (solution.getMinValue() > 0 && miss < least - 1e-10 * target.getNorm()) {
          least = miss;
          best = new ArrayRealVector(3);
          for (int i = 0; i < subset.length; i++) {
            best.setEntry(subset[i], solution.getEntry(i));
          }
        }
      }
    }
    return best;
  }

  private static Law law(RealVector terms) {
    double alone = terms.getEntry(0) + terms.getEntry(1);
    return new Law(1 / alone, terms.getEntry(1) / alone, terms.getEntry(2) / alone);
  }

  private static double[] gradient(Law law, double users) {
    double x = law.throughput(users);
    double loss = -x * (users - 1) / law.slowdown(users);
    return new double[] {x / law.singleRate(), loss, loss * users};
  }

  private static double sumOfSquares(List<Point> points, Law law) {
    return points.stream()
        .mapToDouble(p -> Math.pow(p.throughput() - law.throughput(p.users()), 2))
        .sum();
  }
}
