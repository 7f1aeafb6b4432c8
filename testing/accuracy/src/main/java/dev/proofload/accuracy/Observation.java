package dev.proofload.accuracy;

/** One chance for an outcome to happen, and whether it did. */
record Observation(StudyOutcome outcome, boolean happened) {}
