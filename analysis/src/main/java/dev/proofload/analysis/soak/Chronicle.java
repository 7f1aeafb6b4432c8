package dev.proofload.analysis.soak;

import dev.proofload.Interval;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A soak's gauges, latencies and modules over time, in memory that does not grow with it. */
final class Chronicle {
  private static final int MOST_GAUGES = 500;
  private static final int MOST_STEPS = 100;

  final Map<String, Trace> gauges = new TreeMap<>();
  final Map<String, Double> limits = new HashMap<>();

  /** The median latency, in milliseconds, of each module's passes or else of each step. */
  final Map<String, Trace> latencies = new LinkedHashMap<>();

  /** How many instances of each module ran, on average. */
  final Map<String, Trace> busy = new LinkedHashMap<>();

  final Trace time = new Trace();
  final Trace steps = new Trace();
  final Trace failed = new Trace();

  private final Map<String, Trace> ran = new LinkedHashMap<>();
  private final Map<String, Trace> running = new LinkedHashMap<>();
  private final Map<String, Double> seconds = new HashMap<>();
  private final Map<Integer, Fact.Began> slots = new HashMap<>();
  private final List<Fact> waiting = new ArrayList<>();
  private long intervals;
  private long width = 1;

  Chronicle(List<String> modules) {
    for (String module : modules) {
      Stream.of(busy, ran, running).forEach(traces -> traces.put(module, new Trace()));
    }
  }

  /** Adds an interval that began {@code at} seconds into the run, with the facts that it held. */
  void add(Interval interval, double at, List<Fact> facts) {
    if (intervals == Trace.BUCKETS * width) {
      width *= 2;
      Stream.of(gauges, latencies, busy, ran, running)
          .forEach(traces -> traces.values().forEach(Trace::halve));
      Stream.of(time, steps, failed).forEach(Trace::halve);
    }
    int bucket = (int) (intervals++ / width);
    time.add(bucket, at);
    addModules(interval, bucket, facts);
    interval
        .gauges()
        .forEach(
            (name, value) ->
                GaugeKey.parse(name)
                    .ifPresent(
                        key -> {
                          add(gauges, MOST_GAUGES, name, bucket, value);
                          Double limit = interval.gauges().get(key.limitKey());
                          if (limit != null && gauges.containsKey(name)) {
                            limits.put(name, limit);
                          }
                        }));
    addSteps(interval.merged(), bucket);
  }

  /** Gauges are read as an interval begins, so the running times are those of that moment too. */
  private void addModules(Interval interval, int bucket, List<Fact> facts) {
    Map<String, Double> before = new HashMap<>(seconds);
    ran.forEach((module, trace) -> trace.add(bucket, ranFor(module)));
    Map<String, Double> instances = new HashMap<>();
    slots.values().forEach(slot -> instances.merge(slot.module(), 1.0, Double::sum));
    running.forEach((module, trace) -> trace.add(bucket, instances.getOrDefault(module, 0.0)));
    double end = interval.start() + interval.seconds();
    // An interval that was written late also holds facts of the seconds after it.
    waiting.addAll(facts);
    List<Fact> due = waiting.stream().filter(fact -> fact.at() <= end).toList();
    waiting.removeIf(fact -> fact.at() <= end);
    for (Fact fact : due) {
      if (fact instanceof Fact.Began began) {
        slots.put(began.slot(), began);
      } else if (fact instanceof Fact.Ended ended) {
        Fact.Began began = slots.remove(ended.slot());
        if (began != null) {
          seconds.merge(began.module(), ended.at() - began.at(), Double::sum);
        }
      }
    }
    slots.replaceAll(
        (slot, began) -> {
          seconds.merge(began.module(), end - began.at(), Double::sum);
          return new Fact.Began(began.module(), slot, end);
        });
    if (interval.seconds() >= 0.5) {
      busy.forEach(
          (module, trace) ->
              trace.add(
                  bucket,
                  Math.max(0, ranFor(module) - before.getOrDefault(module, 0.0))
                      / interval.seconds()));
    }
  }

  private void addSteps(Window window, int bucket) {
    window
        .steps()
        .forEach(
            (name, step) -> {
              if (busy.isEmpty() ? !window.isGroup(name) : busy.containsKey(name)) {
                steps.add(bucket, (double) step.count());
                failed.add(bucket, (double) step.failed());
                if (step.service().count() > 0) {
                  add(latencies, MOST_STEPS, name, bucket, step.service().percentiles(50)[0] / 1e6);
                }
              }
            });
  }

  private static void add(Map<String, Trace> all, int most, String name, int bucket, double value) {
    if (all.size() < most || all.containsKey(name)) {
      all.computeIfAbsent(name, key -> new Trace()).add(bucket, value);
    }
  }

  void newPhase() {
    slots.clear();
    waiting.clear();
  }

  double ranFor(String module) {
    return seconds.getOrDefault(module, 0.0);
  }

  List<String> runningNow() {
    return slots.values().stream().map(Fact.Began::module).distinct().sorted().toList();
  }

  int buckets() {
    return (int) Math.ceilDiv(intervals, width);
  }

  /** A trace between two times, without the buckets that reach beyond them or have no value. */
  Course course(Trace trace, double from, double until) {
    int[] kept =
        IntStream.range(0, buckets())
            .filter(i -> trace.has(i) && time.floor(i) >= from)
            .filter(i -> 2 * time.mean(i) - time.floor(i) < until)
            .toArray();
    return new Course(
        pick(kept, time::mean),
        pick(kept, trace::floor),
        pick(kept, trace::mean),
        pick(kept, ran),
        pick(kept, running));
  }

  List<Double> values(IntToDoubleFunction ofBucket) {
    List<Double> values = new ArrayList<>();
    IntStream.range(0, buckets()).forEach(i -> values.add(ofBucket.applyAsDouble(i)));
    return values;
  }

  private static Map<String, double[]> pick(int[] buckets, Map<String, Trace> traces) {
    Map<String, double[]> picked = new LinkedHashMap<>();
    traces.forEach((name, trace) -> picked.put(name, pick(buckets, trace::mean)));
    return picked;
  }

  private static double[] pick(int[] buckets, IntToDoubleFunction value) {
    return Arrays.stream(buckets).mapToDouble(value).toArray();
  }
}
