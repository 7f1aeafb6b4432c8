package dev.proofload.timing.recorder;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * The calls of one method, in nanoseconds. Not thread-safe.
 *
 * <p>Its buckets have HdrHistogram's bounds for three digits. They lie in a small hash table, since
 * thousands of methods cannot each have a histogram of 100 KB in someone else's heap.
 */
public final class CallStats {
  /** Times keep their highest 11 bits: 1,024 buckets for each doubling. */
  private static final int PRECISION_BITS = 11;

  private static final int BUCKETS_PER_DOUBLING = 1 << (PRECISION_BITS - 1);
  private static final int KEY_BITS = 16;
  private static final int KEY_MASK = (1 << KEY_BITS) - 1;

  /**
   * Each slot holds a count in its high bits and a bucket's key in its low bits, or is 0. At most
   * half are in use.
   */
  private long[] slots = new long[8];

  private int used;
  private long threw;
  private long min = Long.MAX_VALUE;
  private long max;
  private double sum;
  private double squares;
  private double total;
  private double self;

  void add(long nanos, long selfNanos, boolean recursive, boolean thrown) {
    int shift = Math.max(0, Long.SIZE - PRECISION_BITS - Long.numberOfLeadingZeros(nanos));
    put(shift * BUCKETS_PER_DOUBLING + (int) (nanos >>> shift), 1);
    double time = (double) nanos;
    threw += thrown ? 1 : 0;
    min = Math.min(min, nanos);
    max = Math.max(max, nanos);
    sum += time;
    squares += time * time;
    total += recursive ? 0 : time;
    self += (double) selfNanos;
  }

  void add(CallStats other) {
    other.copySlotsTo(this);
    threw += other.threw;
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
    sum += other.sum;
    squares += other.squares;
    total += other.total;
    self += other.self;
  }

  /** Pairs, in no order: a bucket's lower bound, and its count. */
  public long[] buckets() {
    long[] pairs = new long[2 * used];
    int next = 0;
    for (long slot : slots) {
      if (slot != 0) {
        int key = (int) slot & KEY_MASK;
        int shift = Math.max(0, key / BUCKETS_PER_DOUBLING - 1);
        pairs[next++] = (long) (key - shift * BUCKETS_PER_DOUBLING) << shift;
        pairs[next++] = slot >>> KEY_BITS;
      }
    }
    return pairs;
  }

  public long count() {
    long count = 0;
    for (long slot : slots) {
      count += slot >>> KEY_BITS;
    }
    return count;
  }

  public long threw() {
    return threw;
  }

  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  public double sum() {
    return sum;
  }

  public double squares() {
    return squares;
  }

  /** The sum without recursive calls, whose time is already in the outer call's. */
  public double total() {
    return total;
  }

  /** The sum without the time in the timed methods that it called. */
  public double self() {
    return self;
  }

  public void write(DataOutput out) throws IOException {
    for (long number : new long[] {threw, min, max}) {
      out.writeLong(number);
    }
    for (double number : new double[] {sum, squares, total, self}) {
      out.writeDouble(number);
    }
    out.writeChar(used);
    for (long slot : slots) {
      if (slot != 0) {
        out.writeLong(slot);
      }
    }
  }

  public static CallStats read(DataInput in) throws IOException {
    CallStats stats = new CallStats();
    stats.threw = in.readLong();
    stats.min = in.readLong();
    stats.max = in.readLong();
    stats.sum = in.readDouble();
    stats.squares = in.readDouble();
    stats.total = in.readDouble();
    stats.self = in.readDouble();
    for (int left = in.readChar(); left > 0; left--) {
      long slot = in.readLong();
      if (slot <= KEY_MASK
          || (slot & KEY_MASK) >= (Long.SIZE - PRECISION_BITS + 1) * BUCKETS_PER_DOUBLING) {
        throw new ProtocolException("it sent an invalid histogram");
      }
      stats.put((int) slot & KEY_MASK, slot >>> KEY_BITS);
    }
    return stats;
  }

  private void put(int key, long count) {
    int mask = slots.length - 1;
    int at = ((key * 0x9E3779B9) >>> 14) & mask;
    while (slots[at] != 0 && (slots[at] & KEY_MASK) != key) {
      at = (at + 1) & mask;
    }
    if (slots[at] != 0) {
      slots[at] += count << KEY_BITS;
    } else if (2 * used < mask) {
      slots[at] = (count << KEY_BITS) | key;
      used++;
    } else {
      grow();
      put(key, count);
    }
  }

  /**
   * Builds the larger table separately, so that running out of stack or memory halfway loses
   * nothing.
   */
  private void grow() {
    CallStats larger = new CallStats();
    larger.slots = new long[2 * slots.length];
    copySlotsTo(larger);
    slots = larger.slots;
  }

  private void copySlotsTo(CallStats other) {
    for (long slot : slots) {
      if (slot != 0) {
        other.put((int) slot & KEY_MASK, slot >>> KEY_BITS);
      }
    }
  }
}
