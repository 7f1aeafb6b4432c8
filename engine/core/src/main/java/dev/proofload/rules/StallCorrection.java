package dev.proofload.rules;

import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Stalls;
import dev.proofload.metrics.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Corrects a closed model's percentiles and mean for coordinated omission: computes what its stalls
 * would have done to requests that arrive on a schedule.
 *
 * <p>Arrivals are uniform, so the fraction that waits longer than {@code x} is {@code S(x) = (time
 * in which a stall had more than x left to run) / (measured time)}. The percentile {@code q} is the
 * least {@code x} with {@code S(x) <= 1 - q}, which is found by bisection. The mean is the integral
 * of the waits divided by the measured time. Only waits far above a step's median count, so that a
 * step that is always slow is not taken for a stall.
 */
final class StallCorrection {
  private static final int MIN_MEDIAN_MULTIPLE = 5;

  /** One step's stalls. {@code weight} turns their nanoseconds into a share of all arrivals. */
  private record Part(Stalls stalls, double floor, double weight) {}

  private final List<Part> parts = new ArrayList<>();
  private double stalledNanos;

  /** For one step, or for the total if {@code step} is empty. */
  StallCorrection(Totals totals, String step, String stage) {
    Window window = totals.window(stage);
    if (window.stalls(false).isEmpty()) {
      return;
    }
    Map<String, Outcomes> steps = window.steps();
    // Each node reports its own users' stalls.
    int nodes = Math.clamp(totals.nodes.size(), 1, Math.max(1, totals.users()));
    for (boolean shared : step.isEmpty() ? List.of(false) : List.of(false, true)) {
      window
          .stalls(shared)
          .forEach(
              (name, stalls) -> {
                if (step.isEmpty() || step.equals(name)) {
                  Outcomes own = steps.get(name);
                  double floor =
                      own == null
                          ? 0
                          : (double) MIN_MEDIAN_MULTIPLE * own.latency().percentiles(50)[0];
                  double share = step.isEmpty() ? scenarioShare(totals, window, steps, name) : 1;
                  double nanos = Math.max(1, totals.secondsOf(name, stage) * 1e9);
                  parts.add(new Part(stalls, floor, share / nanos / nodes));
                  stalledNanos +=
                      stalls.longestWait() > floor
                          ? (stalls.timeWaitingOver(floor) + floor) / nodes
                          : 0;
                }
              });
    }
  }

  /** The share of all steps that come from the scenario which has this one. */
  private static double scenarioShare(
      Totals totals, Window window, Map<String, Outcomes> steps, String step) {
    long own = 0;
    long all = 0;
    for (Map.Entry<String, Outcomes> each : steps.entrySet()) {
      long count = window.isGroup(each.getKey()) ? 0 : each.getValue().count();
      own += totals.shareScenario(step, each.getKey()) ? count : 0;
      all += count;
    }
    return all == 0 ? 1 : (double) own / all;
  }

  /** About how long the stalls lasted, in milliseconds. */
  double stalledMillis() {
    return stalledNanos / 1e6;
  }

  /** The metric in milliseconds from the stalls alone; 0 if they do not affect it. */
  double millis(String metric) {
    if (metric.equals("mean")) {
      return parts.stream().mapToDouble(p -> p.weight() * p.stalls().totalWaitOver(p.floor())).sum()
          / 1e6;
    } else if (!metric.startsWith("p")) {
      return 0;
    }
    double allowed = 1 - Double.parseDouble("0." + metric.substring(1));
    if (shareWaitingOver(0) <= allowed) {
      return 0;
    }
    double low = 0;
    double high =
        1.01 * parts.stream().mapToLong(part -> part.stalls().longestWait()).max().orElse(0);
    while (high - low > high / 1000) {
      double middle = (low + high) / 2;
      if (shareWaitingOver(middle) > allowed) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return Math.rint(low / 1e3) / 1e3;
  }

  private double shareWaitingOver(double wait) {
    return parts.stream()
        .mapToDouble(p -> p.weight() * p.stalls().timeWaitingOver(Math.max(wait, p.floor())))
        .sum();
  }
}
