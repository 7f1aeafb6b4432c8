package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;

/** One scenario's iteration counts in a window. Mergeable; not thread-safe. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class ScenarioCounts {
  @JsonProperty private long iterations;
  @JsonProperty private long served;

  /** Counts iterations that belong to this window, however they ended. */
  public void count(long amount) {
    iterations += amount;
  }

  /** Counts a scheduled iteration that the target dealt with in this window, even by an error. */
  public void countServed() {
    served++;
  }

  public void add(ScenarioCounts other) {
    iterations += other.iterations;
    served += other.served;
  }

  public long iterations() {
    return iterations;
  }

  public long served() {
    return served;
  }
}
