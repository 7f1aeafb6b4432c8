package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The periods in which a closed model's users waited and none of their steps ended. Each is stored
 * as the range of waits that scheduled arrivals would have had: from the longest, at its start,
 * down to the shortest, at its end or at the end of the window. Mergeable; not thread-safe.
 *
 * <p>The wait falls by one nanosecond per nanosecond, so the integral of {@code f(wait)} over a
 * stall is {@code F(longest) - F(shortest)}, where {@code F} is the antiderivative of {@code f}.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Stalls {
  @JsonProperty private @Nullable Samples longest;
  @JsonProperty private @Nullable Samples shortest;
  @JsonProperty private long unanswered;

  /** {@code answered} is false if the stall ended in a timeout or a cut. */
  public void add(long longestWait, long shortestWait, boolean answered) {
    longest().add(longestWait);
    if (shortestWait > 0) {
      shortest().add(shortestWait);
    }
    unanswered += answered ? 0 : longestWait - shortestWait;
  }

  public void add(Stalls other) {
    longest().add(other.longest());
    shortest().add(other.shortest());
    unanswered += other.unanswered;
  }

  /** The nanoseconds of the stalls that ended with no answer. */
  public long unanswered() {
    return unanswered;
  }

  public long longestWait() {
    return longest().max();
  }

  /**
   * For how many nanoseconds an arrival would have waited longer than {@code wait}. Here {@code
   * f(w)} is 1 above {@code wait}, so {@code F(w) = max(0, w - wait)}.
   */
  public double timeWaitingOver(double wait) {
    return integral(nanos -> Math.max(0, nanos - wait));
  }

  /**
   * The sum of the waits above {@code floor}, with one arrival per nanosecond. Here {@code f(w)} is
   * {@code w} above the floor, so {@code F(w) = max(0, w * w - floor * floor) / 2}.
   */
  public double totalWaitOver(double floor) {
    return integral(nanos -> Math.max(0, nanos * nanos - floor * floor) / 2);
  }

  private double integral(DoubleUnaryOperator antiderivative) {
    double[] sum = {0};
    longest()
        .forEachBucket((nanos, n) -> sum[0] += n * antiderivative.applyAsDouble((double) nanos));
    shortest()
        .forEachBucket((nanos, n) -> sum[0] -= n * antiderivative.applyAsDouble((double) nanos));
    return Math.max(0, sum[0]);
  }

  private Samples longest() {
    if (longest == null) {
      longest = new Samples();
    }
    return longest;
  }

  private Samples shortest() {
    if (shortest == null) {
      shortest = new Samples();
    }
    return shortest;
  }
}
