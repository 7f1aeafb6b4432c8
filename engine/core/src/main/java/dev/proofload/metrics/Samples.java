package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/**
 * Times in nanoseconds, to three significant digits, with an exact count, min, max and mean. Not
 * thread-safe.
 *
 * <p>A histogram of that precision takes over 100 KB, and most steps have few samples in a second.
 * So samples are kept in a list until there are many, and only then moved to a histogram. Totals
 * that grow slowly, of which there can be thousands, first use a packed histogram. That is a
 * twentieth of the size, but so slow that a busy step's total would need a whole processor.
 */
public final class Samples {
  private static final int DIGITS = 3;
  private static final int MAX_LISTED = 1024;
  private static final int MAX_PACKED = 200_000;
  private static final int SMALL_BATCH = 128;
  private static final Histogram BUCKETS = new Histogram(DIGITS);

  /**
   * The form on disk.
   *
   * @param buckets pairs: the distance from the previous bucket's top (at first, from 0), a count
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Stored(long min, long max, double sum, double squares, long[] buckets) {}

  /** Takes a time and how often it occurred. */
  @FunctionalInterface
  public interface BucketConsumer {
    void accept(long nanos, long times);
  }

  private long count;
  private long min = Long.MAX_VALUE;
  private long max;
  private double sum;
  private double squares;
  private long[] listed = {};
  private int used;
  private @Nullable Histogram histogram;
  private boolean temporary;

  /** For a temporary sum, whose size does not matter. It is never packed. */
  static Samples temporary() {
    Samples samples = new Samples();
    samples.temporary = true;
    return samples;
  }

  /**
   * Times that were counted elsewhere.
   *
   * @param buckets pairs of a time and a count; the array is kept
   */
  public static Samples of(long min, long max, double sum, double squares, long[] buckets) {
    Samples samples = temporary(); // The same second of other nodes may be added to it.
    samples.listed = buckets;
    samples.used = buckets.length;
    for (int i = 1; i < buckets.length; i += 2) {
      samples.count += buckets[i];
    }
    samples.min = samples.count == 0 ? Long.MAX_VALUE : Math.min(min, max);
    samples.max = max;
    samples.sum = sum;
    samples.squares = squares;
    return samples;
  }

  public void add(long nanos) {
    add(nanos, 1);
  }

  public void add(long nanos, long times) {
    count += times;
    min = Math.min(min, nanos);
    max = Math.max(max, nanos);
    sum += (double) nanos * times;
    squares += (double) nanos * nanos * times;
    put(nanos, times, false);
  }

  public void add(Samples other) {
    count += other.count;
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
    sum += other.sum;
    squares += other.squares;
    boolean packed =
        !temporary
            && count < MAX_PACKED
            && (other.count <= SMALL_BATCH || other.histogram instanceof PackedHistogram);
    if (other.histogram instanceof PackedHistogram) {
      other.forEach(toHistogram(packed)::recordValueWithCount);
    } else if (other.histogram != null) {
      toHistogram(packed).add(other.histogram);
    }
    for (int i = 0; i < other.used; i += 2) {
      put(other.listed[i], other.listed[i + 1], packed);
    }
  }

  public Samples copy() {
    Samples copy = temporary ? temporary() : new Samples();
    copy.add(this);
    return copy;
  }

  public long count() {
    return count;
  }

  public long min() {
    return count == 0 ? 0 : min;
  }

  public long max() {
    return max;
  }

  public double mean() {
    return count == 0 ? 0 : Math.clamp(sum / count, (double) min, (double) max);
  }

  /** The mean without the given number of longest samples; 0 if that leaves none. */
  public double meanWithoutLongest(long dropped) {
    long kept = Math.max(0, count - dropped);
    long[] buckets = buckets();
    double total = 0;
    long left = kept;
    for (int i = 0; left > 0; i += 2) {
      long taken = Math.min(left, buckets[i + 1]);
      total += (double) taken * Math.clamp(buckets[i], min(), max);
      left -= taken;
    }
    return kept == 0 ? 0 : total / kept;
  }

  public double deviation() {
    return min >= max ? 0 : Math.sqrt(Math.max(0, squares / count - mean() * mean()));
  }

  /** For rising percents, the least time that at least that share of the samples do not exceed. */
  public long[] percentiles(double... percents) {
    long[] times = new long[percents.length];
    int found = 0;
    long below = 0;
    long[] buckets = buckets();
    for (int i = 0; i < buckets.length; i += 2) {
      below += buckets[i + 1];
      // In thousandths of a percent, so that 99.9% of 1,000 is exactly 999.
      while (found < times.length && below * 1e5 >= Math.rint(percents[found] * 1e3) * count) {
        times[found++] = Math.clamp(buckets[i], min(), max);
      }
    }
    return times;
  }

  /** For rising bounds, how many samples do not exceed each. */
  public long[] countsUpTo(long... bounds) {
    long[] counts = new long[bounds.length + 1];
    forEach(
        (nanos, times) -> {
          int at = Arrays.binarySearch(bounds, Math.clamp(nanos, min(), max));
          counts[at < 0 ? -at - 1 : at] += times;
        });
    for (int i = 1; i < bounds.length; i++) {
      counts[i] += counts[i - 1];
    }
    return Arrays.copyOf(counts, bounds.length);
  }

  private void put(long nanos, long times, boolean packed) {
    if (histogram != null || used >= 2 * MAX_LISTED) {
      toHistogram(packed).recordValueWithCount(nanos, times);
      return;
    }
    if (used == listed.length) {
      listed = Arrays.copyOf(listed, Math.max(8, 2 * used));
    }
    listed[used++] = nanos;
    listed[used++] = times;
  }

  private Histogram toHistogram(boolean packed) {
    if (histogram == null || (!packed && histogram instanceof PackedHistogram)) {
      long top = Math.max(2, max);
      Histogram next = packed ? new PackedHistogram(top, DIGITS) : new Histogram(top, DIGITS);
      next.setAutoResize(true);
      forEach(next::recordValueWithCount);
      histogram = next;
      listed = new long[0];
      used = 0;
    }
    return histogram;
  }

  /** Gives the counts by the top of their bucket, in rising order. */
  public void forEachBucket(BucketConsumer bucket) {
    long[] buckets = buckets();
    for (int i = 0; i < buckets.length; i += 2) {
      bucket.accept(buckets[i], buckets[i + 1]);
    }
  }

  /** Pairs of a bucket's top and its count, in rising order. */
  private long[] buckets() {
    if (histogram != null) {
      LongStream.Builder pairs = LongStream.builder();
      forEach((nanos, times) -> pairs.add(nanos).add(times));
      return pairs.build().toArray();
    }
    long[] tops = new long[used / 2];
    Arrays.setAll(tops, i -> BUCKETS.highestEquivalentValue(listed[2 * i]));
    Arrays.sort(tops);
    int distinct = 0;
    long[] pairs = new long[used];
    for (long top : tops) {
      if (distinct == 0 || top != tops[distinct - 1]) {
        pairs[2 * distinct] = top;
        tops[distinct++] = top;
      }
    }
    for (int i = 0; i < used; i += 2) {
      long top = BUCKETS.highestEquivalentValue(listed[i]);
      pairs[2 * Arrays.binarySearch(tops, 0, distinct, top) + 1] += listed[i + 1];
    }
    return Arrays.copyOf(pairs, 2 * distinct);
  }

  private void forEach(BucketConsumer bucket) {
    if (histogram != null) {
      // HdrHistogram's own iterators begin at zero, and most of its buckets lie below any sample.
      long last = histogram.getMaxValue();
      for (long at = histogram.getMinValue();
          at >= 0 && at <= last;
          at = histogram.nextNonEquivalentValue(at)) {
        long times = histogram.getCountAtValue(at);
        if (times > 0) {
          bucket.accept(histogram.highestEquivalentValue(at), times);
        }
      }
    }
    for (int i = 0; i < used; i += 2) {
      bucket.accept(listed[i], listed[i + 1]);
    }
  }

  @JsonValue
  Stored stored() {
    long[] buckets = buckets();
    for (int i = buckets.length - 2; i > 0; i -= 2) {
      buckets[i] -= buckets[i - 2];
    }
    return new Stored(min(), max, sum, squares, buckets);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Samples from(Stored stored) {
    long[] buckets = stored.buckets();
    long top = 0;
    for (int i = 0; i < buckets.length; i += 2) {
      if (buckets[i] < 0 || buckets[i + 1] < 0) {
        throw new IllegalArgumentException("a histogram holds a negative number");
      }
      top = Math.addExact(top, buckets[i]);
      buckets[i] = top;
    }
    return of(stored.min(), stored.max(), stored.sum(), stored.squares(), buckets);
  }
}
