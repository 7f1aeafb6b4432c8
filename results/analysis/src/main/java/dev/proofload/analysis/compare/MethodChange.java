package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.proofload.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one of the target's methods changed.
 *
 * @param addedMs the time added per iteration, or per candidate run if the runs have no iterations
 * @param referenceCalls null if the reference never called it, and likewise for the candidate
 */
public record MethodChange(
    String service,
    String method,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String signature,
    double addedMs,
    @JsonUnwrapped MetricChange time,
    @Nullable Calls referenceCalls,
    @Nullable Calls candidateCalls) {

  /** A method's calls in all runs of one side. The times include the methods that it called. */
  public record Calls(
      long count,
      @Nullable Double perIteration,
      double meanMs,
      double minMs,
      double maxMs,
      double deltaMs) {

    static @Nullable Calls of(List<Result.Method> runs, long iterations) {
      long count = runs.stream().mapToLong(Result.Method::count).sum();
      if (count == 0) {
        return null;
      }
      double min = runs.stream().mapToDouble(m -> m.latencyMs().min()).min().orElseThrow();
      double max = runs.stream().mapToDouble(m -> m.latencyMs().max()).max().orElseThrow();
      double all = runs.stream().mapToDouble(m -> m.latencyMs().mean() * m.count()).sum();
      Double each = iterations == 0 ? null : Double.valueOf((double) count / iterations);
      return new Calls(count, each, all / count, min, max, max - min);
    }
  }

  /** Without the package. */
  public String name() {
    return service.substring(service.lastIndexOf('.') + 1) + "." + method + signature;
  }
}
