package dev.proofload.analysis.soak;

import java.util.Arrays;

/** A per-second time series in a fixed number of buckets, which widen as the run goes on. */
final class BucketedSeries {
  static final int BUCKETS = 1024;

  private final double[] sums = new double[BUCKETS];
  private final double[] minima = new double[BUCKETS];
  private final int[] counts = new int[BUCKETS];

  void add(int bucket, double value) {
    minima[bucket] = counts[bucket]++ == 0 ? value : Math.min(minima[bucket], value);
    sums[bucket] += value;
  }

  /** Merges the buckets in pairs. */
  void mergePairs() {
    for (int i = 0; i < BUCKETS / 2; i++) {
      int a = 2 * i;
      int b = a + 1;
      minima[i] = Math.min(minima[counts[a] > 0 ? a : b], minima[counts[b] > 0 ? b : a]);
      sums[i] = sums[a] + sums[b];
      counts[i] = counts[a] + counts[b];
    }
    Arrays.fill(sums, BUCKETS / 2, BUCKETS, 0);
    Arrays.fill(counts, BUCKETS / 2, BUCKETS, 0);
  }

  boolean has(int bucket) {
    return counts[bucket] > 0;
  }

  double sum(int bucket) {
    return sums[bucket];
  }

  /** NaN for an empty bucket. */
  double mean(int bucket) {
    return sums[bucket] / counts[bucket];
  }

  double min(int bucket) {
    return minima[bucket];
  }
}
