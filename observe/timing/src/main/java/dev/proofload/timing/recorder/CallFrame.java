package dev.proofload.timing.recorder;

import org.jspecify.annotations.Nullable;

/**
 * A frame in one thread's stack of timed calls. The next call at the same depth reuses it, so
 * timing creates no garbage. Frames are the only per-thread state, and are freed with the thread.
 */
public final class CallFrame {
  /** The bottom of the stack, which stands for no call. */
  final CallFrame root;

  final CallFrame caller;
  private @Nullable CallFrame callee;

  int id;
  long start;

  /** The time in the timed calls that this one has made so far. */
  long calleeNanos;

  /**
   * Bit (id % 64) is set for this method and each of its callers, so that most calls need no search
   * for recursion.
   */
  private long activeMethodBits;

  /** In the root only: the innermost call, and the stripe that the thread last used. */
  CallFrame top = this;

  int stripe;

  CallFrame() {
    root = this;
    caller = this;
    id = -1;
  }

  private CallFrame(CallFrame caller) {
    this.root = caller.root;
    this.caller = caller;
  }

  /** Prepares the frame for a call that this one makes. */
  CallFrame push(int method) {
    if (callee == null) {
      callee = new CallFrame(this);
    }
    CallFrame next = callee;
    next.id = method;
    next.calleeNanos = 0;
    next.activeMethodBits = activeMethodBits | (1L << method);
    return next;
  }

  /** Whether this call lies inside another of the same method. */
  boolean isRecursive() {
    for (CallFrame outer = caller;
        (outer.activeMethodBits & (1L << id)) != 0;
        outer = outer.caller) {
      if (outer.id == id) {
        return true;
      }
    }
    return false;
  }
}
