package dev.proofload.cli;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Ctrl-C: the first stops what is running in good order, and the second exits at once. */
final class Interrupts {
  private final AtomicBoolean happened = new AtomicBoolean();
  private final Runnable exitAtOnce;
  private volatile @Nullable Runnable orderlyStop;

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

  boolean happened() {
    return happened.get();
  }
}
