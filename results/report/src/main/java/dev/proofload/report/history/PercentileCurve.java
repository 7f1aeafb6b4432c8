package dev.proofload.report.history;

import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Samples;
import dev.proofload.report.Chart;
import dev.proofload.report.Chart.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Latency by percentile, with service time beside it where the two differ. */
final class PercentileCurve {
  private PercentileCurve() {}

  /** No chart, if there are too few samples for a curve. */
  static List<Chart> of(Outcomes steps) {
    double[] percents = percents(steps.latency().count());
    if (percents.length < 2) {
      return List.of();
    }
    Line latency = new Line("latency", "violet", false, times(steps.latency(), percents));
    Line service = new Line("service time", "teal", false, times(steps.service(), percents));
    boolean differs = steps.service().count() > 0 && !service.y().equals(latency.y());
    List<@Nullable Double> x = new ArrayList<>();
    Arrays.stream(percents).forEach(x::add);
    return List.of(
        new Chart(
            "Latency by percentile",
            "ms",
            x,
            differs ? List.of(latency, service) : List.of(latency),
            List.of(),
            Chart.PERCENTILE));
  }

  /** The percentiles to plot: up to p99.99, or the highest with at least one sample above it. */
  private static double[] percents(long samples) {
    // The fraction of samples above each percentile, in 100,000ths.
    IntStream beyond =
        IntStream.of(1000, 100, 10, 1)
            .flatMap(
                scale ->
                    IntStream.of(100, 90, 80, 70, 60, 50, 40, 30, 25, 20, 15).map(n -> n * scale));
    DoubleStream percents =
        IntStream.concat(beyond, IntStream.of(10))
            .filter(share -> (double) share * samples >= 100_000)
            .mapToDouble(share -> (100_000 - share) / 1000.0);
    return percents.toArray();
  }

  private static List<@Nullable Double> times(Samples samples, double[] percents) {
    long[] nanos = samples.percentiles(percents);
    nanos[0] = samples.min();
    List<@Nullable Double> millis = new ArrayList<>();
    Arrays.stream(nanos).forEach(time -> millis.add(time / 1e6));
    return millis;
  }
}
