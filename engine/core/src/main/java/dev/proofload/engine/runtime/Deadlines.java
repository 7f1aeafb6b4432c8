package dev.proofload.engine.runtime;

import java.util.Comparator;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;

/** The {@code within} deadlines that are pending, which the ticker enforces. */
public final class Deadlines {
  /** Expires at most once, and never after it has been met. */
  public static final class Deadline {
    private final long at;
    private final long serial;
    private final Runnable onExpiry;
    private boolean cancelled;
    private boolean expired;

    private Deadline(long at, long serial, Runnable onExpiry) {
      this.at = at;
      this.serial = serial;
      this.onExpiry = onExpiry;
    }

    private synchronized void expire() {
      if (!cancelled) {
        expired = true;
        onExpiry.run();
      }
    }

    private synchronized boolean cancel() {
      cancelled = true;
      return !expired;
    }
  }

  private final AtomicLong serials = new AtomicLong();
  private final ConcurrentSkipListSet<Deadline> pending =
      new ConcurrentSkipListSet<>(
          Comparator.<Deadline>comparingLong(d -> d.at).thenComparingLong(d -> d.serial));

  /** {@code onExpiry} runs on the ticker's thread, so it must not block. */
  public Deadline set(long at, Runnable onExpiry) {
    Deadline deadline = new Deadline(at, serials.incrementAndGet(), onExpiry);
    pending.add(deadline);
    return deadline;
  }

  /** Cancels a deadline, and returns false if it had already expired. */
  public boolean cancel(Deadline deadline) {
    pending.remove(deadline);
    return deadline.cancel();
  }

  public void expire(long now) {
    for (Deadline deadline : pending) {
      if (deadline.at > now) {
        return;
      }
      pending.remove(deadline);
      deadline.expire();
    }
  }
}
