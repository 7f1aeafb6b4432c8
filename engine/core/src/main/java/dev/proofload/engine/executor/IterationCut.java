package dev.proofload.engine.executor;

/** Unwinds a user whose iteration is over. It is an error, so that scenarios do not catch it. */
public final class IterationCut extends Error {
  private static final long serialVersionUID = 1;

  IterationCut() {
    super("The run has ended", null, false, false);
  }
}
