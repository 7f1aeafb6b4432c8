package dev.proofload.timing.recorder;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The latest calls of whichever threads came by. A thread that finds it taken tries the next, so
 * none ever parks, and the figures' memory does not depend on the number of threads.
 */
final class RecorderStripe {
  private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int LOCK_INDEX = 32;

  /** Only its middle cell is used. The rest keeps other processors' data off that cache line. */
  private final int[] lock = new int[2 * LOCK_INDEX];

  private @Nullable CallWindow latest;

  /** Counts a call, unless another thread is here. */
  boolean tryRecord(
      CallRecorder recorder, CallFrame call, long nanos, boolean recursive, boolean threw) {
    if (!CELL.compareAndSet(lock, LOCK_INDEX, 0, 1)) {
      return false;
    }
    try {
      CallWindow callWindow = latest;
      while (callWindow != null && !callWindow.contains(call.start)) {
        callWindow = callWindow.previous;
      }
      if (callWindow == null) {
        callWindow = new CallWindow(recorder.boundaries(), call.start, latest);
        latest = callWindow;
      }
      callWindow
          .statsOf(call.id)
          .add(nanos, Math.max(0, nanos - call.calleeNanos), recursive, threw);
      CELL.setRelease(lock, LOCK_INDEX, 0);
      return true;
    } catch (Throwable e) {
      lock[LOCK_INDEX] = 0; // Not by a call, for which there may be no stack left.
      throw e;
    }
  }

  /** Lets a holder run that has lost its processor. Parking would use up the thread's permit. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void yieldToHolder() {
    Thread.yield();
  }

  /** Takes away all that has been counted. */
  @Nullable CallWindow drain() {
    while (!CELL.compareAndSet(lock, LOCK_INDEX, 0, 1)) {
      yieldToHolder();
    }
    CallWindow all = latest;
    latest = null;
    CELL.setRelease(lock, LOCK_INDEX, 0);
    return all;
  }
}
