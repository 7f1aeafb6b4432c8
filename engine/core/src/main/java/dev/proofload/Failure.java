package dev.proofload;

import org.jspecify.annotations.Nullable;

/** Fails a step with a kind of your choice. Any other exception's kind is its class name. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String TIMEOUT = "timeout";

  private final String kind;

  /**
   * A failure of a kind.
   *
   * @param kind groups errors, so it holds no ids: {@code HTTP 503}, {@code wrong total}
   * @param message the detail; one per step and kind is kept, with secrets masked
   */
  public Failure(String kind, String message) {
    this(kind, message, null);
  }

  public Failure(String kind, String message, @Nullable Throwable cause) {
    // No stack trace: a failing server can cause one of these per request.
    super(message, cause, true, false);
    this.kind = kind;
  }

  /** A failure that enters latency with the time that it waited. */
  public static Failure timeout(String message) {
    return new Failure(TIMEOUT, message);
  }

  public String kind() {
    return kind;
  }

  public boolean timedOut() {
    return kind.equals(TIMEOUT);
  }
}
