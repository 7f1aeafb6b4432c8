package dev.proofload.timing.recorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Times calls, and hands each reader its own copy of them. A call is counted when it ends, towards
 * the window in which it began. Thread-safe; timed threads never wait for its monitor.
 */
public final class Recorder {
  private final Catalog catalog;
  private final LongSupplier clock;
  private final long origin;
  private final Stripe[] stripes;
  private final List<Reader> readers = new ArrayList<>();

  @SuppressWarnings("ThreadLocalUsage") // Each recorder has its own stacks.
  private final ThreadLocal<Call> stacks = ThreadLocal.withInitial(Call::new);

  /** All readers' edges, rising. The array is replaced, never changed. */
  private volatile long[] edges = {};

  public Recorder(Catalog catalog) {
    this(catalog, System::nanoTime);
  }

  public Recorder(Catalog catalog, LongSupplier clock) {
    this.catalog = catalog;
    this.clock = clock;
    origin = clock.getAsLong();
    stripes = new Stripe[Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4];
    Arrays.setAll(stripes, i -> new Stripe());
    // A class whose first use overflows the application's stack would stay broken for good.
    exit(enter(0), false);
    collect();
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Nanoseconds since the recorder was made. */
  public long now() {
    return clock.getAsLong() - origin;
  }

  /** Begins a call, which the same thread must {@link #exit}. */
  public Call enter(int id) {
    Call root = stacks.get();
    Call call = root.top.deeper(id);
    call.start = now();
    root.top = call;
    return call;
  }

  public void exit(Call call, boolean threw) {
    Call root = call.root;
    root.top = call.caller; // First, in case the stack overflows below.
    long nanos = Math.max(0, now() - call.start);
    call.caller.inner += nanos;
    boolean recursive = call.isRecursive();
    while (!stripes[root.stripe].offer(this, call, nanos, recursive, threw)) {
      root.stripe = (root.stripe + 1) & (stripes.length - 1);
      if (root.stripe == 0) {
        Stripe.giveWay();
      }
    }
  }

  /** A reader of the calls that begin from now on. */
  public synchronized Reader open() {
    Reader reader = new Reader(now());
    readers.add(reader);
    redraw();
    return reader;
  }

  /** Has a reader's calls kept apart by the times at which they begin, as {@link #now} tells it. */
  public synchronized void divide(Reader reader, long[] times) {
    reader.divide(times);
    redraw();
  }

  /** The calls that have ended since the reader last asked. */
  public synchronized List<Reader.Row> read(Reader reader) {
    collect();
    return reader.take(catalog);
  }

  public synchronized void close(Reader reader) {
    readers.remove(reader);
    redraw();
  }

  /** Moves the calls to the readers, or drops them if there is none. */
  public synchronized void collect() {
    for (Stripe stripe : stripes) {
      for (Stretch stretch = stripe.empty(); stretch != null; stretch = stretch.earlier) {
        for (Reader reader : readers) {
          reader.add(stretch);
        }
      }
    }
  }

  long[] edges() {
    return edges;
  }

  private void redraw() {
    edges = readers.stream().flatMapToLong(Reader::edges).sorted().toArray();
    collect(); // The stretches that were drawn between the old edges.
  }
}
