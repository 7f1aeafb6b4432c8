package dev.proofload.console.prometheus;

import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Samples;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;

/** Outcomes as Prometheus wants them: counts that only grow, and latency in fixed buckets. */
final class PrometheusHistogram {
  /** In nanoseconds: 1, 1.5, 2, 3, 5 and 7 in each decade, from 100 µs to 70 s. */
  private static final long[] BOUNDS =
      LongStream.iterate(10_000, tenth -> tenth * 10)
          .limit(6)
          .flatMap(tenth -> LongStream.of(10, 15, 20, 30, 50, 70).map(times -> times * tenth))
          .toArray();

  private static final List<String> BOUND_LABELS =
      LongStream.of(BOUNDS)
          .mapToObj(nanos -> BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString())
          .toList();

  private final long[] bucketCounts = new long[BOUNDS.length];
  private long count;
  private long failed;
  private long samples;
  private double sumSeconds;

  void add(Outcomes outcomes) {
    count += outcomes.count();
    failed += outcomes.failed();
    Samples latency = outcomes.latency();
    samples += latency.count();
    sumSeconds += latency.mean() * latency.count() / 1e9;
    long[] more = latency.countsUpTo(BOUNDS);
    for (int i = 0; i < bucketCounts.length; i++) {
      bucketCounts[i] += more[i];
    }
  }

  long count() {
    return count;
  }

  long failed() {
    return failed;
  }

  void write(ExpositionWriter out, String name, String labels) {
    String others = labels.isEmpty() ? "" : labels + ",";
    for (int i = 0; i < bucketCounts.length; i++) {
      out.sample(name + "_bucket", others + "le=\"" + BOUND_LABELS.get(i) + "\"", bucketCounts[i]);
    }
    out.sample(name + "_bucket", others + "le=\"+Inf\"", samples);
    out.sample(name + "_sum", labels, sumSeconds);
    out.sample(name + "_count", labels, samples);
  }
}
