package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a candidate compares with its reference, worst first. More errors count as slower. */
public enum ChangeVerdict {
  SLOWER,
  INCONCLUSIVE,
  FASTER,
  SAME,
  /** For a method that only the candidate has. */
  NEW,
  /** For a method that only the reference has. */
  VANISHED;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
