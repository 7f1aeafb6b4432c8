package dev.proofload.timing.recorder;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The latest calls of whichever threads came by. A thread that finds it taken tries the next, so
 * none ever parks, and the figures' memory does not depend on the number of threads.
 */
final class Stripe {
  private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int TAKEN = 32;

  /** Only its middle cell is used. The rest keeps other processors' data off that cache line. */
  private final int[] lock = new int[2 * TAKEN];

  private @Nullable Stretch latest;

  /** Counts a call, unless another thread is here. */
  boolean offer(Recorder recorder, Call call, long nanos, boolean recursive, boolean threw) {
    if (!CELL.compareAndSet(lock, TAKEN, 0, 1)) {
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
      CELL.setRelease(lock, TAKEN, 0);
      return true;
    } catch (Throwable e) {
      lock[TAKEN] = 0; // Not by a call, for which there may be no stack left.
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
    while (!CELL.compareAndSet(lock, TAKEN, 0, 1)) {
      giveWay();
    }
    Stretch all = latest;
    latest = null;
    CELL.setRelease(lock, TAKEN, 0);
    return all;
  }
}
