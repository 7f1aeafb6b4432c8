package dev.proofload.metrics;

/** The calls of one method, in nanoseconds. Mergeable; not thread-safe. */
public final class MethodTimes {
  private final Samples latency = new Samples();
  private long threw;
  private double total;
  private double self;

  /** One call that returned, of which {@code selfNanos} were spent outside other timed methods. */
  public void add(long nanos, long selfNanos) {
    latency.add(nanos);
    total += (double) nanos;
    self += (double) selfNanos;
  }

  public void add(Samples calls, long threw, double totalNanos, double selfNanos) {
    latency.add(calls);
    this.threw += threw;
    total += totalNanos;
    self += selfNanos;
  }

  public void add(MethodTimes other) {
    add(other.latency, other.threw, other.total, other.self);
  }

  /** Every call, those that threw included. */
  public Samples latency() {
    return latency;
  }

  public long threw() {
    return threw;
  }

  /** The time inside the method. A recursive call lies inside another, and is not added again. */
  public double total() {
    return total;
  }

  /** The time inside the method but outside the timed methods that it called. */
  public double self() {
    return self;
  }
}
