package dev.proofload.cli.process;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Handles requests to end the process. The first Ctrl-C stops the run gracefully, and the second
 * exits at once. The user's code may also call {@code System.exit}.
 */
public final class Interrupts {
  private final AtomicBoolean interrupted = new AtomicBoolean();
  private final Runnable exitAtOnce;
  private volatile @Nullable Runnable gracefulStop;
  private volatile Predicate<String> exitHandler = message -> false;

  public Interrupts(Runnable exitAtOnce) {
    this.exitAtOnce = exitAtOnce;
  }

  /** Until this is called there is nothing to save, so even the first Ctrl-C exits at once. */
  public void onFirst(Runnable gracefulStop) {
    this.gracefulStop = gracefulStop;
  }

  public void signal() {
    Runnable stop = gracefulStop;
    if (interrupted.getAndSet(true) || stop == null) {
      exitAtOnce.run();
    } else {
      stop.run();
    }
  }

  /**
   * Sets the handler that {@link #exitCalled} calls, on the same thread, and whose result it
   * returns.
   */
  public void onExitCall(Predicate<String> handler) {
    exitHandler = handler;
  }

  /**
   * Call it on the thread that called {@code System.exit}, which stays blocked.
   *
   * @return whether the command can still end gracefully without that thread
   */
  public boolean exitCalled(String message) {
    return exitHandler.test(message);
  }

  public boolean interrupted() {
    return interrupted.get();
  }
}
