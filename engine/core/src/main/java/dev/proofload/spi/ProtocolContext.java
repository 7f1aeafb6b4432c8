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

  /** The engine's users are of this type. */
  interface Provider {
    ProtocolContext protocolContext();
  }

  static ProtocolContext of(User user) {
    return ((Provider) user).protocolContext();
  }

  /** The run's monotonic clock, in nanoseconds. Any thread may read it. */
  long now();

  /** How many iterations this user has begun: 0 in its start, and 1 in its first iteration. */
  long iterationsBegun();

  /** Starts timing a leaf step. Several may be open at once; each must be ended. */
  StepSpan begin(String step);

  /**
   * Starts timing a leaf step that the user does not wait for, such as an acknowledgement or a
   * message's arrival. Any thread may end it, even after the iteration's code has returned. Only
   * the first end counts.
   *
   * <p>The user goes on to its next iteration, but this iteration and the groups around the step
   * are recorded only when the step ends, and they fail if it fails. Each asynchronous step before
   * the iteration's first ordinary step is timed from when the iteration was due.
   *
   * <p>When the load ends, the user waits for its unfinished steps before it stops. Those left at
   * the end of the grace period are cut, which is a failure. Until then each one takes memory, so
   * fail it at the protocol's own timeout. A step that begins outside the metrics, as in a
   * scenario's {@code start}, is not waited for.
   *
   * @param sent the values that an error about this step must not show, beyond settings, feed rows
   *     and shared values. The thread that ends the step reads them, so they must not change. The
   *     sources given to {@link #addSecrets} belong to the user's thread, and are not read.
   */
  StepSpan beginAsync(String step, Secrets sent);

  /**
   * One resource, such as a client, for all users of this phase on this machine. The first user to
   * ask opens it, outside the metrics, while the others wait. If that fails, the next user to ask
   * tries again. It is closed after the users have stopped, however the phase ended, and before the
   * resources that were opened earlier.
   */
  <T extends AutoCloseable, E extends Exception> T sharedResource(Object key, User.Call<T, E> open)
      throws E;

  /**
   * Parks the calling thread until {@code done}, which it checks each time it is unparked. Throws
   * when the user is cut or its {@code within} deadline passes, so clean up in a {@code finally}.
   *
   * @return false if the deadline came first
   */
  boolean await(BooleanSupplier done, long deadline);

  /** Runs code outside the metrics, such as opening a connection again. */
  <T, E extends Exception> T untimed(User.Call<T, E> code) throws E;

  /**
   * Goes outside the metrics until {@link #resume}, for a framework that calls back into the code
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
