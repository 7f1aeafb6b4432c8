package dev.proofload.timing.recorder;

import org.jspecify.annotations.Nullable;

/**
 * One depth of one thread's stack of timed calls. Each is used again by the next call at its depth,
 * so timing makes no garbage. They are all that a thread holds, and they end with it.
 */
public final class Call {
  /** The bottom of the stack, which stands for no call. */
  final Call root;

  final Call caller;
  private @Nullable Call callee;

  int id;
  long start;

  /** The time in the timed calls that this one has made so far. */
  long inner;

  /** A bit for each method from here down, so that most calls need no search for recursion. */
  private long open;

  /** In the root only: the innermost call, and the stripe that the thread last used. */
  Call top = this;

  int stripe;

  Call() {
    root = this;
    caller = this;
    id = -1;
  }

  private Call(Call caller) {
    this.root = caller.root;
    this.caller = caller;
  }

  /** Prepares the next depth. */
  Call deeper(int method) {
    if (callee == null) {
      callee = new Call(this);
    }
    Call next = callee;
    next.id = method;
    next.inner = 0;
    next.open = open | (1L << method);
    return next;
  }

  /** Whether this call lies inside another of the same method. */
  boolean isRecursive() {
    for (Call outer = caller; (outer.open & (1L << id)) != 0; outer = outer.caller) {
      if (outer.id == id) {
        return true;
      }
    }
    return false;
  }
}
