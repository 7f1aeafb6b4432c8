package dev.proofload.analysis.soak;

import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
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
final class SoakHistory {
  private static final int MAX_GAUGES = 500;
  private static final int MAX_STEPS = 100;

  final Map<String, BucketedSeries> gauges = new TreeMap<>();
  final Map<String, Double> limits = new HashMap<>();

  /** The median latency, in milliseconds, of each module's passes or else of each step. */
  final Map<String, BucketedSeries> latencies = new LinkedHashMap<>();

  /** How many instances of each module ran, on average. */
  final Map<String, BucketedSeries> meanInstances = new LinkedHashMap<>();

  final BucketedSeries time = new BucketedSeries();
  final BucketedSeries steps = new BucketedSeries();
  final BucketedSeries failed = new BucketedSeries();

  private final Map<String, BucketedSeries> runTimes = new LinkedHashMap<>();
  private final Map<String, BucketedSeries> instanceCounts = new LinkedHashMap<>();
  private final Map<String, Double> secondsByModule = new HashMap<>();
  private final Map<Integer, Fact.Began> slots = new HashMap<>();
  private final List<Fact> pendingFacts = new ArrayList<>();
  private long intervals;
  private long bucketWidth = 1;

  SoakHistory(List<String> modules) {
    for (String module : modules) {
      Stream.of(meanInstances, runTimes, instanceCounts)
          .forEach(seriess -> seriess.put(module, new BucketedSeries()));
    }
  }

  /** Adds an interval that began {@code at} seconds into the run, with the facts that it held. */
  void add(Interval interval, double at, List<Fact> facts) {
    if (intervals == BucketedSeries.BUCKETS * bucketWidth) {
      bucketWidth *= 2;
      Stream.of(gauges, latencies, meanInstances, runTimes, instanceCounts)
          .forEach(seriess -> seriess.values().forEach(BucketedSeries::mergePairs));
      Stream.of(time, steps, failed).forEach(BucketedSeries::mergePairs);
    }
    int bucket = (int) (intervals++ / bucketWidth);
    time.add(bucket, at);
    addModules(interval, bucket, facts);
    interval
        .gauges()
        .forEach(
            (name, value) ->
                GaugeKey.parse(name)
                    .ifPresent(
                        key -> {
                          add(gauges, MAX_GAUGES, name, bucket, value);
                          Double limit = interval.gauges().get(key.limitKey());
                          if (limit != null && gauges.containsKey(name)) {
                            limits.put(name, limit);
                          }
                        }));
    addSteps(interval.merged(), bucket);
  }

  /** Gauges are read as an interval begins, so the running times are those of that moment too. */
  private void addModules(Interval interval, int bucket, List<Fact> facts) {
    Map<String, Double> before = new HashMap<>(secondsByModule);
    runTimes.forEach((module, series) -> series.add(bucket, secondsRun(module)));
    Map<String, Double> instances = new HashMap<>();
    slots.values().forEach(slot -> instances.merge(slot.module(), 1.0, Double::sum));
    instanceCounts.forEach(
        (module, series) -> series.add(bucket, instances.getOrDefault(module, 0.0)));
    double end = interval.start() + interval.seconds();
    // An interval that was written late also holds facts of the seconds after it.
    pendingFacts.addAll(facts);
    List<Fact> due = pendingFacts.stream().filter(fact -> fact.at() <= end).toList();
    pendingFacts.removeIf(fact -> fact.at() <= end);
    for (Fact fact : due) {
      if (fact instanceof Fact.Began began) {
        slots.put(began.slot(), began);
      } else if (fact instanceof Fact.Ended ended) {
        Fact.Began began = slots.remove(ended.slot());
        if (began != null) {
          secondsByModule.merge(began.module(), ended.at() - began.at(), Double::sum);
        }
      }
    }
    slots.replaceAll(
        (slot, began) -> {
          secondsByModule.merge(began.module(), end - began.at(), Double::sum);
          return new Fact.Began(began.module(), slot, end);
        });
    if (interval.seconds() >= 0.5) {
      meanInstances.forEach(
          (module, series) ->
              series.add(
                  bucket,
                  Math.max(0, secondsRun(module) - before.getOrDefault(module, 0.0))
                      / interval.seconds()));
    }
  }

  private void addSteps(Window window, int bucket) {
    window
        .steps()
        .forEach(
            (name, step) -> {
              if (meanInstances.isEmpty()
                  ? !window.isGroup(name)
                  : meanInstances.containsKey(name)) {
                steps.add(bucket, (double) step.count());
                failed.add(bucket, (double) step.failed());
                if (step.service().count() > 0) {
                  add(latencies, MAX_STEPS, name, bucket, step.service().percentiles(50)[0] / 1e6);
                }
              }
            });
  }

  private static void add(
      Map<String, BucketedSeries> all, int most, String name, int bucket, double value) {
    if (all.size() < most || all.containsKey(name)) {
      all.computeIfAbsent(name, key -> new BucketedSeries()).add(bucket, value);
    }
  }

  void newPhase() {
    slots.clear();
    pendingFacts.clear();
  }

  double secondsRun(String module) {
    return secondsByModule.getOrDefault(module, 0.0);
  }

  List<String> runningNow() {
    return slots.values().stream().map(Fact.Began::module).distinct().sorted().toList();
  }

  int buckets() {
    return (int) Math.ceilDiv(intervals, bucketWidth);
  }

  /**
   * The part of a series between two times, without the buckets that reach beyond them or are
   * empty.
   */
  GaugeSegment segment(BucketedSeries series, double from, double until) {
    int[] kept =
        IntStream.range(0, buckets())
            .filter(i -> series.has(i) && time.min(i) >= from)
            .filter(i -> 2 * time.mean(i) - time.min(i) < until)
            .toArray();
    return new GaugeSegment(
        pick(kept, time::mean),
        pick(kept, series::min),
        pick(kept, series::mean),
        pick(kept, runTimes),
        pick(kept, instanceCounts));
  }

  List<Double> values(IntToDoubleFunction ofBucket) {
    List<Double> values = new ArrayList<>();
    IntStream.range(0, buckets()).forEach(i -> values.add(ofBucket.applyAsDouble(i)));
    return values;
  }

  private static Map<String, double[]> pick(int[] buckets, Map<String, BucketedSeries> seriess) {
    Map<String, double[]> picked = new LinkedHashMap<>();
    seriess.forEach((name, series) -> picked.put(name, pick(buckets, series::mean)));
    return picked;
  }

  private static double[] pick(int[] buckets, IntToDoubleFunction value) {
    return Arrays.stream(buckets).mapToDouble(value).toArray();
  }
}
