package dev.proofload.analysis.capacity;

import dev.proofload.Interval;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Samples;
import dev.proofload.figures.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Notices a growing backlog before it breaks a rule. A target that is asked for 1% more than it can
 * do makes each request wait 10 ms longer every second. So a backlog shows as three stretches in a
 * row in which a step's times lie clearly above those of the stretch before.
 */
final class Growth {
  private static final int STRETCHES = 3;
  private static final int FEWEST_SAMPLES = 10;

  private final double seconds;
  private final double slope;
  private final List<Map<String, Outcomes>> recent = new ArrayList<>();
  private Window open = new Window();

  /** With stretches of {@code seconds}, for times that grow by {@code slope} seconds a second. */
  Growth(double seconds, double slope) {
    this.seconds = seconds;
    this.slope = slope;
  }

  void add(Interval interval) {
    open.add(interval.all());
    if (open.seconds() >= seconds - 1e-6) {
      recent.add(open.steps());
      open = new Window();
      if (recent.size() > STRETCHES) {
        recent.removeFirst();
      }
    }
  }

  /** Says which step's times grew over the last stretches, if any did. */
  Optional<String> in(Function<Outcomes, Samples> times) {
    if (recent.size() < STRETCHES) {
      return Optional.empty();
    }
    for (String step : recent.getLast().keySet()) {
      List<Samples> run =
          recent.stream().map(s -> times.apply(s.getOrDefault(step, new Outcomes()))).toList();
      if (above(run.get(1), run.get(0)) && above(run.get(2), run.get(1))) {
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

  private boolean above(Samples later, Samples earlier) {
    long fewest = Math.min(later.count(), earlier.count());
    if (fewest < FEWEST_SAMPLES) {
      return false;
    }
    // The middle halves must not overlap; with few samples, three standard errors of the median.
    double reach = Math.max(25, 150 / Math.sqrt((double) fewest));
    return later.percentiles(50 - reach)[0] > earlier.percentiles(50 + reach)[0]
        && median(later) - median(earlier) >= slope * seconds * 1e9;
  }

  private static double median(Samples samples) {
    return (double) samples.percentiles(50)[0];
  }
}
