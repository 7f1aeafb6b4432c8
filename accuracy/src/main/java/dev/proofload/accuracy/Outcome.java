package dev.proofload.accuracy;

import java.util.OptionalDouble;

/**
 * A wrong or useless answer whose rate is measured: one row of the table.
 *
 * @param target the rate must be 0 or under this; empty if it is only reported
 */
record Outcome(String description, OptionalDouble target) {
  static Outcome never(String description) {
    return under(0, description);
  }

  static Outcome under(double rate, String description) {
    return new Outcome(description, OptionalDouble.of(rate));
  }

  static Outcome reported(String description) {
    return new Outcome(description, OptionalDouble.empty());
  }

  Observation when(boolean happened) {
    return new Observation(this, happened);
  }
}
