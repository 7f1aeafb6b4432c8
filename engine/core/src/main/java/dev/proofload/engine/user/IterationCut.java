package dev.proofload.engine.user;

/** Unwinds a user whose iteration is over. It is an error, so that scenarios do not catch it. */
public final class IterationCut extends Error {
  private static final long serialVersionUID = 1;

  public IterationCut() {
    super("The run has ended", null, false, false);
  }
}
