package dev.proofload.cli;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Requests to end the process. The first Ctrl-C stops what is running in good order, and the second
 * exits at once. The user's code may also call {@code System.exit}.
 */
final class Interrupts {
  private final AtomicBoolean happened = new AtomicBoolean();
  private final Runnable exitAtOnce;
  private volatile @Nullable Runnable orderlyStop;
  private volatile Predicate<String> exitCall = sentence -> false;

  Interrupts(Runnable exitAtOnce) {
    this.exitAtOnce = exitAtOnce;
  }

  /** Until this is called there is nothing to save, so even the first exits at once. */
  void onFirst(Runnable orderlyStop) {
    this.orderlyStop = orderlyStop;
  }

  void signal() {
    Runnable stop = orderlyStop;
    if (happened.getAndSet(true) || stop == null) {
      exitAtOnce.run();
    } else {
      stop.run();
    }
  }

  /** The handler gets what {@link #exitCalled} gets, on the same thread, and answers for it. */
  void onExitCall(Predicate<String> handler) {
    exitCall = handler;
  }

  /**
   * Call it on the thread that called {@code System.exit}, which never gets any further.
   *
   * @return whether the command can still end in good order without that thread
   */
  boolean exitCalled(String sentence) {
    return exitCall.test(sentence);
  }

  boolean happened() {
    return happened.get();
  }
}
