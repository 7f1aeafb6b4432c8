package dev.proofload.analysis.capacity;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Detects a growing backlog before it breaks a rule. A target that gets 1% more requests than it
 * can serve falls behind by 0.01 s each second, so latency grows by 10 ms a second. A backlog is
 * reported when a step's times rise clearly from each of three consecutive windows to the next.
 */
final class BacklogDetector {
  private static final int WINDOWS = 3;
  private static final int MIN_SAMPLES = 10;

  private final double windowSeconds;
  private final double minSlope;
  private final List<Map<String, Outcomes>> recent = new ArrayList<>();
  private Window current = new Window();

  /** Detects times that grow by at least {@code minSlope} seconds per second. */
  BacklogDetector(double windowSeconds, double minSlope) {
    this.windowSeconds = windowSeconds;
    this.minSlope = minSlope;
  }

  void add(Interval interval) {
    current.add(interval.all());
    if (current.seconds() >= windowSeconds - 1e-6) {
      recent.add(current.steps());
      current = new Window();
      if (recent.size() > WINDOWS) {
        recent.removeFirst();
      }
    }
  }

  /** Describes a step whose times grew over the last windows, if there is one. */
  Optional<String> describeGrowth(Function<Outcomes, Samples> times) {
    if (recent.size() < WINDOWS) {
      return Optional.empty();
    }
    for (String step : recent.getLast().keySet()) {
      List<Samples> run =
          recent.stream().map(s -> times.apply(s.getOrDefault(step, new Outcomes()))).toList();
      if (isClearlyAbove(run.get(1), run.get(0)) && isClearlyAbove(run.get(2), run.get(1))) {
        return Optional.of(
            "p50 of %s rose from %s to %s"
                .formatted(
                    step,
                    Numbers.millis(median(run.getFirst()) / 1e6),
                    Numbers.millis(median(run.getLast()) / 1e6)));
      }
    }
    return Optional.empty();
  }

  private boolean isClearlyAbove(Samples later, Samples earlier) {
    long samples = Math.min(later.count(), earlier.count());
    if (samples < MIN_SAMPLES) {
      return false;
    }
    // The interquartile ranges must not overlap. The median's rank has a standard error of sqrt(0.5
    // * 0.5 / n), or 50 / sqrt(n) percentiles, and three of those are used when wider.
    double margin = Math.max(25, 150 / Math.sqrt((double) samples));
    return later.percentiles(50 - margin)[0] > earlier.percentiles(50 + margin)[0]
        && median(later) - median(earlier) >= minSlope * windowSeconds * 1e9;
  }

  private static double median(Samples samples) {
    return (double) samples.percentiles(50)[0];
  }
}
