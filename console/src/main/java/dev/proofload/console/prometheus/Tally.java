package dev.proofload.console.prometheus;

import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Samples;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;

/** Outcomes as Prometheus wants them: counts that only grow, and latency in fixed buckets. */
final class Tally {
  /** In nanoseconds: 1, 1.5, 2, 3, 5 and 7 in each decade, from 100 µs to 70 s. */
  private static final long[] BOUNDS =
      LongStream.iterate(10_000, tenth -> tenth * 10)
          .limit(6)
          .flatMap(tenth -> LongStream.of(10, 15, 20, 30, 50, 70).map(times -> times * tenth))
          .toArray();

  private static final List<String> NAMES =
      LongStream.of(BOUNDS)
          .mapToObj(nanos -> BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString())
          .toList();

  private final long[] within = new long[BOUNDS.length];
  private long count;
  private long failed;
  private long samples;
  private double seconds;

  void add(Outcomes outcomes) {
    count += outcomes.count();
    failed += outcomes.failed();
    Samples latency = outcomes.latency();
    samples += latency.count();
    seconds += latency.mean() * latency.count() / 1e9;
    long[] more = latency.countsUpTo(BOUNDS);
    for (int i = 0; i < within.length; i++) {
      within[i] += more[i];
    }
  }

  long count() {
    return count;
  }

  long failed() {
    return failed;
  }

  void histogram(Exposition out, String name, String labels) {
    String others = labels.isEmpty() ? "" : labels + ",";
    for (int i = 0; i < within.length; i++) {
      out.sample(name + "_bucket", others + "le=\"" + NAMES.get(i) + "\"", within[i]);
    }
    out.sample(name + "_bucket", others + "le=\"+Inf\"", samples);
    out.sample(name + "_sum", labels, seconds);
    out.sample(name + "_count", labels, samples);
  }
}
