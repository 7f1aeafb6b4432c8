package dev.proofload.engine;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Load;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the shards' metrics into intervals, on the thread that writes them. */
final class IntervalBuilder {
  /** What the shards recorded between two times of the phase. */
  record Slice(long from, long until, List<Map<String, Window>> shards, boolean last) {}

  private final RunningPhase phase;
  private final PhaseUsers users;
  private final GeneratorHealth health;
  private final ProbeGroup probeGroup;

  IntervalBuilder(RunningPhase phase, PhaseUsers users, ProbeGroup probeGroup) {
    this.probeGroup = probeGroup;
    this.phase = phase;
    this.users = users;
    health = new GeneratorHealth(phase);
    health.sample(); // Starting the users is not part of the first interval.
  }

  Interval of(Slice slice) {
    Map<String, Window> windows = new LinkedHashMap<>();
    for (Map<String, Window> shard : slice.shards()) {
      shard.forEach((name, window) -> windows.merge(name, window, IntervalBuilder::merged));
    }
    Map<String, Double> gauges = new TreeMap<>(health.sample());
    addSamples(slice.until(), windows, gauges);
    Map<String, Double> seen = new HashMap<>(phase.coordinatorGauges);
    seen.putAll(gauges);
    phase.gauges = seen;
    long loadEnd = Math.clamp(phase.times.loadEnd(), slice.from(), slice.until());
    long warmup = NEVER;
    double asked = 0;
    for (int i = 0; i < phase.profiles.size(); i++) {
      LoadProfile profile = phase.profiles.get(i);
      warmup = Math.min(warmup, profile.warmup());
      profile
          .secondsByWindow(slice.from(), loadEnd)
          .forEach(
              (name, seconds) -> {
                Window window = windows.computeIfAbsent(name, key -> new Window());
                window.coverSeconds(Math.max(window.seconds(), seconds));
              });
      if (phase.plan.parts().get(i).load() instanceof Load.Arrivals) {
        asked += profile.position(loadEnd) - profile.position(slice.from());
      }
    }
    return new Interval(
        slice.from() / 1e9,
        (slice.until() - slice.from()) / 1e9,
        Math.max(0, loadEnd - Math.max(slice.from(), warmup)) / 1e9,
        (int)
            users.all.stream()
                .filter(user -> user.activeBetween(slice.from(), slice.until()))
                .count(),
        Math.rint(asked * 1e6) / 1e6 / phase.share.count(),
        windows,
        gauges,
        phase.events.take());
  }

  /** Adds the events that have come since, and the probes' samples up to a time, to an interval. */
  Interval completed(Interval interval, long until) {
    Map<String, Window> windows = new LinkedHashMap<>(interval.windows());
    Map<String, Double> gauges = new TreeMap<>(interval.gauges());
    addSamples(until, windows, gauges);
    return new Interval(
        interval.start(),
        interval.seconds(),
        interval.measured(),
        interval.users(),
        interval.asked(),
        windows,
        gauges,
        Stream.concat(interval.events().stream(), phase.events.take().stream()).toList(),
        interval.nodes());
  }

  private void addSamples(long until, Map<String, Window> windows, Map<String, Double> gauges) {
    for (ProbeRunner.Sample sample : probeGroup.take(until)) {
      gauges.putAll(sample.gauges());
      sample
          .windows()
          .forEach((name, window) -> windows.merge(name, window, IntervalBuilder::merged));
    }
  }

  private static Window merged(Window into, Window other) {
    into.add(other);
    return into;
  }
}
