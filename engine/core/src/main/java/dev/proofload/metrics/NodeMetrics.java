package dev.proofload.metrics;

import dev.proofload.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One node's share and health, over an interval or over a whole run. The warm-up's work is left
 * out.
 *
 * @param seconds the measured time for which it reported
 * @param users the most that were at work at once
 * @param steps its leaf steps and missed arrivals, as in the run's total
 * @param timed how many of those have a latency
 * @param lagMs the latest that it started scheduled work
 * @param busy the share of its processors, or of its event loops, that it used
 */
public record NodeMetrics(
    String name,
    double seconds,
    int users,
    long iterations,
    long steps,
    long failed,
    long timed,
    double meanMs,
    double maxMs,
    double lagMs,
    double busy,
    double pausedSeconds,
    double heapMb,
    boolean lost) {

  public static NodeMetrics of(String name, Interval interval) {
    long iterations = 0;
    long steps = 0;
    long failed = 0;
    long timed = 0;
    double sum = 0;
    long max = 0;
    long lag = 0;
    for (var named : interval.windows().entrySet()) {
      if (named.getKey().equals(Stage.WARMUP)) {
        continue;
      }
      Window window = named.getValue();
      iterations += window.started().count() + window.missed().count() + window.cutThinking();
      lag = Math.max(lag, window.lag().max());
      List<Outcomes> parts = new ArrayList<>(window.leafSteps());
      parts.add(window.missed());
      for (Outcomes part : parts) {
        steps += part.count();
        failed += part.failed();
        timed += part.latency().count();
        sum += part.latency().mean() * part.latency().count();
        max = Math.max(max, part.latency().max());
      }
    }
    Map<String, Double> gauges = interval.gauges();
    return new NodeMetrics(
        name,
        interval.measured(),
        interval.users(),
        iterations,
        steps,
        failed,
        timed,
        timed == 0 ? 0 : Math.rint(sum / timed) / 1e6,
        max / 1e6,
        lag / 1e6,
        Math.max(gauges.getOrDefault(Interval.CPU, 0.0), gauges.getOrDefault(Interval.BUSY, 0.0)),
        gauges.getOrDefault(Interval.PAUSED, 0.0),
        gauges.getOrDefault(Interval.HEAP_MB, 0.0),
        false);
  }

  public static NodeMetrics lost(String name) {
    return new NodeMetrics(name, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, true);
  }

  /** With the same node's figures from another time. */
  public NodeMetrics plus(NodeMetrics other) {
    return new NodeMetrics(
        name,
        seconds + other.seconds,
        Math.max(users, other.users),
        iterations + other.iterations,
        steps + other.steps,
        failed + other.failed,
        timed + other.timed,
        mean(meanMs, (double) timed, other.meanMs, (double) other.timed),
        Math.max(maxMs, other.maxMs),
        Math.max(lagMs, other.lagMs),
        mean(busy, seconds, other.busy, other.seconds),
        pausedSeconds + other.pausedSeconds,
        Math.max(heapMb, other.heapMb),
        lost || other.lost);
  }

  private static double mean(double a, double weightOfA, double b, double weightOfB) {
    return weightOfB == 0 ? a : a + (b - a) * weightOfB / (weightOfA + weightOfB);
  }
}
