package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The stretches in which a closed load's users waited and none of their steps ended. Each is kept
 * as the waits that arrivals would have had under a schedule: from the longest, at its start, down
 * to the shortest, at its end or at the end of the window. Mergeable; not thread-safe.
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

  /** For how many nanoseconds an arrival would have had to wait longer than {@code wait}. */
  public double timeWaitingOver(double wait) {
    return integral(nanos -> Math.max(0, nanos - wait));
  }

  /** The sum of the waits over {@code floor}, had one arrival come each nanosecond. */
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
