package dev.proofload.metrics;

import dev.proofload.Result.Node;
import dev.proofload.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Computes and merges the metrics of one node. */
public final class NodeMetrics {
  private NodeMetrics() {}

  public static Node of(String name, Interval interval) {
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
    return new Node(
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

  public static Node lost(String name) {
    return new Node(name, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, true);
  }

  /** Merges the same node's metrics from two periods. */
  public static Node plus(Node one, Node other) {
    return new Node(
        one.name(),
        one.seconds() + other.seconds(),
        Math.max(one.users(), other.users()),
        one.iterations() + other.iterations(),
        one.steps() + other.steps(),
        one.failed() + other.failed(),
        one.timed() + other.timed(),
        mean(one.meanMs(), (double) one.timed(), other.meanMs(), (double) other.timed()),
        Math.max(one.maxMs(), other.maxMs()),
        Math.max(one.lagMs(), other.lagMs()),
        mean(one.busy(), one.seconds(), other.busy(), other.seconds()),
        one.pausedSeconds() + other.pausedSeconds(),
        Math.max(one.heapMb(), other.heapMb()),
        one.lost() || other.lost());
  }

  private static double mean(double a, double weightOfA, double b, double weightOfB) {
    return weightOfB == 0 ? a : a + (b - a) * weightOfB / (weightOfA + weightOfB);
  }
}
