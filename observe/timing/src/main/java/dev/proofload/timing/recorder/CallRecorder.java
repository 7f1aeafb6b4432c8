package dev.proofload.timing.recorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Times calls, and gives each subscription its own copy of the statistics. A call is counted when
 * it ends, in the window in which it began. Thread-safe; timed threads never wait for its monitor.
 */
public final class CallRecorder {
  private final MethodRegistry registry;
  private final LongSupplier clock;
  private final long origin;
  private final RecorderStripe[] stripes;
  private final List<CallSubscription> subscriptions = new ArrayList<>();

  @SuppressWarnings("ThreadLocalUsage") // Each recorder has its own stacks.
  private final ThreadLocal<CallFrame> stacks = ThreadLocal.withInitial(CallFrame::new);

  /** The window boundaries of all subscriptions, sorted. The array is replaced, never changed. */
  private volatile long[] boundaries = {};

  public CallRecorder(MethodRegistry registry) {
    this(registry, System::nanoTime);
  }

  public CallRecorder(MethodRegistry registry, LongSupplier clock) {
    this.registry = registry;
    this.clock = clock;
    origin = clock.getAsLong();
    stripes =
        new RecorderStripe[Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4];
    Arrays.setAll(stripes, i -> new RecorderStripe());
    // Initializes the classes now. One whose initialization hit a stack overflow in the application
    // would stay unusable.
    exit(enter(0), false);
    collect();
  }

  public MethodRegistry registry() {
    return registry;
  }

  /** Nanoseconds since the recorder was made. */
  public long now() {
    return clock.getAsLong() - origin;
  }

  /** Begins a call, which the same thread must {@link #exit}. */
  public CallFrame enter(int id) {
    CallFrame root = stacks.get();
    CallFrame call = root.top.push(id);
    call.start = now();
    root.top = call;
    return call;
  }

  public void exit(CallFrame call, boolean threw) {
    CallFrame root = call.root;
    root.top = call.caller; // First, in case the stack overflows below.
    long nanos = Math.max(0, now() - call.start);
    call.caller.calleeNanos += nanos;
    boolean recursive = call.isRecursive();
    while (!stripes[root.stripe].tryRecord(this, call, nanos, recursive, threw)) {
      root.stripe = (root.stripe + 1) & (stripes.length - 1);
      if (root.stripe == 0) {
        RecorderStripe.yieldToHolder();
      }
    }
  }

  /** Subscribes to the calls that begin from now on. */
  public synchronized CallSubscription subscribe() {
    CallSubscription subscription = new CallSubscription(now());
    subscriptions.add(subscription);
    updateBoundaries();
    return subscription;
  }

  /**
   * Splits a subscription's calls into windows by their start times, on the clock of {@link #now}.
   */
  public synchronized void setBoundaries(CallSubscription subscription, long[] times) {
    subscription.setBoundaries(times);
    updateBoundaries();
  }

  /** The calls that have ended since the subscription was last read. */
  public synchronized List<CallSubscription.WindowStats> read(CallSubscription subscription) {
    collect();
    return subscription.take(registry);
  }

  public synchronized void unsubscribe(CallSubscription subscription) {
    subscriptions.remove(subscription);
    updateBoundaries();
  }

  /** Moves the recorded calls to the subscriptions, or drops them if there is none. */
  public synchronized void collect() {
    for (RecorderStripe stripe : stripes) {
      for (CallWindow callWindow = stripe.drain();
          callWindow != null;
          callWindow = callWindow.previous) {
        for (CallSubscription subscription : subscriptions) {
          subscription.add(callWindow);
        }
      }
    }
  }

  long[] boundaries() {
    return boundaries;
  }

  private void updateBoundaries() {
    boundaries =
        subscriptions.stream().flatMapToLong(CallSubscription::boundaries).sorted().toArray();
    collect(); // Flushes the windows that used the old boundaries.
  }
}
