package dev.proofload.accuracy;

import java.util.OptionalDouble;

/**
 * A wrong or useless answer whose rate is measured: one row of the table.
 *
 * @param target the rate must be 0 or under this; empty if it is only reported
 */
record StudyOutcome(String description, OptionalDouble target) {
  static StudyOutcome never(String description) {
    return under(0, description);
  }

  static StudyOutcome under(double rate, String description) {
    return new StudyOutcome(description, OptionalDouble.of(rate));
  }

  static StudyOutcome withoutTarget(String description) {
    return new StudyOutcome(description, OptionalDouble.empty());
  }

  Observation observed(boolean happened) {
    return new Observation(this, happened);
  }
}
