package dev.proofload.timing.recorder;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The latest calls of whichever threads came by. A thread that finds it taken tries the next, so
 * none ever parks, and the figures' memory does not depend on the number of threads.
 */
final class Stripe {
  private static final AtomicIntegerFieldUpdater<Stripe> TAKEN =
      AtomicIntegerFieldUpdater.newUpdater(Stripe.class, "taken");

  private volatile int taken;
  private @Nullable Stretch latest;

  /** Keeps the next stripe off this one's cache line. */
  @SuppressWarnings("unused")
  private long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;

  /** Counts a call, unless another thread is here. */
  boolean offer(Recorder recorder, Call call, long nanos, boolean recursive, boolean threw) {
    if (!TAKEN.compareAndSet(this, 0, 1)) {
      return false;
    }
    try {
      Stretch stretch = latest;
      while (stretch != null && !stretch.holds(call.start)) {
        stretch = stretch.earlier;
      }
      if (stretch == null) {
        stretch = new Stretch(recorder.edges(), call.start, latest);
        latest = stretch;
      }
      stretch.tally(call.id).add(nanos, Math.max(0, nanos - call.inner), recursive, threw);
      TAKEN.lazySet(this, 0);
      return true;
    } catch (Throwable e) {
      taken = 0; // Not by a call, for which there may be no stack left.
      throw e;
    }
  }

  /** Lets a holder run that has lost its processor. Parking would use up the thread's permit. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void giveWay() {
    Thread.yield();
  }

  /** Takes away all that has been counted. */
  @Nullable Stretch empty() {
    while (!TAKEN.compareAndSet(this, 0, 1)) {
      giveWay();
    }
    Stretch all = latest;
    latest = null;
    taken = 0;
    return all;
  }
}
