package dev.proofload.timing.recorder;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One of several locked buffers for recent calls. A thread that finds it locked tries the next, so
 * no thread ever parks, and memory use does not depend on the number of threads.
 */
final class RecorderStripe {
  private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int LOCK_INDEX = 32;

  /** Only the middle cell is used. The rest is padding against false sharing. */
  private final int[] lock = new int[2 * LOCK_INDEX];

  private @Nullable CallWindow latest;

  /** Records a call, or returns false if another thread holds the lock. */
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
      lock[LOCK_INDEX] = 0; // A plain write, since there may be no stack left for a call.
      throw e;
    }
  }

  /**
   * Lets a descheduled lock holder run. Parking would consume the application thread's LockSupport
   * permit.
   */
  @SuppressWarnings("ThreadPriorityCheck")
  static void yieldToHolder() {
    Thread.yield();
  }

  /** Removes and returns everything that has been recorded. */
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
