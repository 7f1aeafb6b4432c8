package dev.proofload.analysis.scale;

/**
 * Gunther's Universal Scalability Law: {@code X(N) = λN / (1 + σ(N − 1) + κN(N − 1))}.
 *
 * @param singleRate λ, one user's throughput
 * @param contention σ, the share of the work that is done in turn
 * @param coherency κ, the cost of keeping each pair of users in step
 */
public record Law(double singleRate, double contention, double coherency) {
  public double throughput(double users) {
    return singleRate * users / slowdown(users);
  }

  /** Infinite with no coherency. */
  public double peakUsers() {
    return coherency == 0
        ? Double.POSITIVE_INFINITY
        : Math.max(1, Math.sqrt((1 - contention) / coherency));
  }

  double slowdown(double users) {
    return 1 + (users - 1) * (contention + coherency * users);
  }

  /** Contention's share of the throughput that is lost at a level. */
  double contentionShare(double users) {
    return contention == 0 ? 0 : contention / (contention + coherency * users);
  }
}
