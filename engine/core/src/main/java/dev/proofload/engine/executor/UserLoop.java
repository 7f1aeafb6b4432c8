package dev.proofload.engine.executor;

/**
 * What a started user does under load, one call at a time. A method that looped would stay on the
 * user's stack for the whole run: it would seldom be compiled, and would hold on to memory (see
 * {@link VirtualUser}).
 */
@FunctionalInterface
interface UserLoop {
  UserLoop NONE = () -> false;

  /** Runs an iteration or waits for one. Returns false once the user is done. */
  boolean iterateOrWait();
}
