package dev.proofload.spi;

import dev.proofload.Plan;
import dev.proofload.Secrets;
import dev.proofload.User;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** What the engine offers a protocol, beyond what a scenario sees of its user. */
public interface ProtocolContext {
  /** A deadline that never comes. */
  long NEVER = Long.MAX_VALUE;

  static ProtocolContext of(User user) {
    return (ProtocolContext) user;
  }

  /** The run's monotonic clock, in nanoseconds. Any thread may read it. */
  long now();

  /** How many iterations this user has begun: 0 in its start, and 1 in its first iteration. */
  long iterationsBegun();

  /** Starts timing a leaf step. Several may be open at once; each must be ended. */
  StepSpan begin(String step);

  /**
   * Parks the calling thread until {@code done}, which it checks each time it is unparked. Throws
   * when the user is cut or its {@code within} deadline passes, so clean up in a {@code finally}.
   *
   * @return false if the deadline came first
   */
  boolean await(BooleanSupplier done, long deadline);

  /** Runs code outside the figures, such as opening a connection again. */
  <T, E extends Exception> T untimed(User.Call<T, E> code) throws E;

  /**
   * Goes outside the figures until {@link #resume}, for a framework that calls back into the code
   * to be timed. Any thread may call either, but they must pair up within the iteration.
   */
  void suspend();

  void resume();

  /** Drops this iteration as though it had never been due. Steps that have ended still count. */
  void discardIteration();

  /**
   * Ends the lifetime of a {@link User#shared} value if it is still the stale one, so that of many
   * users who find it stale only one makes another.
   *
   * @return whether this call ended it
   */
  boolean dropShared(String key, Predicate<Object> stale);

  /** The event loop that this user's connections live on. */
  Loop loop();

  <T extends Plan.Option> Optional<T> option(Class<T> type);

  /** Adds a source of values that error samples and traces must not show. */
  void addSecrets(Secrets source);

  /** Makes the run invalid because the generator is at fault. The sentence includes the fix. */
  void reportGeneratorFault(String sentence);

  /** Whether this is a single try, which shows what it does. */
  boolean tracing();

  /** Shows lines in a single try, with secrets masked. */
  void trace(String lines);
}
