package dev.proofload.engine;

/** Unwinds a user whose iteration is over. It is an error, so that scenarios do not catch it. */
final class Cut extends Error {
  private static final long serialVersionUID = 1;

  Cut() {
    super("The run has ended", null, false, false);
  }
}
