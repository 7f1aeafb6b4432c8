package dev.proofload;

/**
 * What one user does, as plain blocking code. Each user has its own instance, so fields are that
 * user's state.
 */
@FunctionalInterface
public interface Scenario {
  /** Runs once before this user's first iteration, outside the figures. */
  default void start(User user) throws Exception {}

  /** One iteration. It fails when anything escapes. */
  void run(User user) throws Exception;

  /** Runs once after this user's last iteration, outside the figures, if {@code start} returned. */
  default void stop(User user) throws Exception {}
}
