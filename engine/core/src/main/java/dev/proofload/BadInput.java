package dev.proofload;

/**
 * A mistake in what the user gave. Its message holds the cause and the fix, and is shown with no
 * stack trace. Thrown inside a scenario, it ends the run.
 */
public final class BadInput extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadInput(String message) {
    super(message);
  }

  public BadInput(String message, Throwable cause) {
    super(message, cause);
  }
}
