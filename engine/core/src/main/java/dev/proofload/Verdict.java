package dev.proofload;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The outcome of a run, a phase or a rule, from best to worst. */
public enum Verdict {
  PASS,
  FAIL,
  /** The run says nothing reliable about the target. */
  INVALID;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
