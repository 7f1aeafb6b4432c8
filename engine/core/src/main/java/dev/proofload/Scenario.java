package dev.proofload;

/**
 * What one user does, as plain blocking code. Each user has its own instance, so fields are that
 * user's state.
 */
@FunctionalInterface
public interface Scenario {
  /** Runs once before this user's first iteration, unmeasured. */
  default void start(User user) throws Exception {}

  /** One iteration. It fails if it throws. */
  void run(User user) throws Exception;

  /** Runs once after this user's last iteration, unmeasured, if {@code start} returned. */
  default void stop(User user) throws Exception {}
}
