package dev.proofload.analysis.scale;

/**
 * Gunther's Universal Scalability Law: {@code X(N) = λN / (1 + σ(N − 1) + κN(N − 1))}.
 *
 * @param singleRate λ, one user's throughput
 * @param contention σ, the share of the work that is serialized
 * @param coherency κ, the cost of keeping each pair of users consistent
 */
public record Law(double singleRate, double contention, double coherency) {
  public double throughput(double users) {
    return singleRate * users / slowdown(users);
  }

  /**
   * Where throughput peaks: dX/dN has the sign of 1 − σ − κN², which is 0 at N = sqrt((1 − σ) / κ).
   * Infinite if κ is 0.
   */
  public double peakUsers() {
    return coherency == 0
        ? Double.POSITIVE_INFINITY
        : Math.max(1, Math.sqrt((1 - contention) / coherency));
  }

  double slowdown(double users) {
    return 1 + (users - 1) * (contention + coherency * users);
  }

  /** The fraction of the slowdown that is due to contention: σ(N − 1) over (σ + κN)(N − 1). */
  double contentionShare(double users) {
    return contention == 0 ? 0 : contention / (contention + coherency * users);
  }
}
