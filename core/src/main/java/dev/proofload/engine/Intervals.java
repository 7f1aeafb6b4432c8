package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Interval;
import dev.proofload.Load;
import dev.proofload.Probe;
import dev.proofload.figures.Event;
import dev.proofload.figures.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the lanes' figures into intervals, on the thread that writes them. */
final class Intervals {
  /** What the lanes recorded between two times of the phase. */
  record Slice(long from, long until, List<Map<String, Window>> lanes, boolean last) {}

  private final Phase phase;
  private final List<Probe> probes = new ArrayList<>();

  Intervals(Phase phase) {
    this.phase = phase;
    Health health = new Health(phase);
    health.sample(); // Starting the users is not part of the first interval.
    probes.add(health);
    probes.addAll(phase.plan.probes());
  }

  Interval of(Slice slice) {
    Map<String, Window> windows = new LinkedHashMap<>();
    for (Map<String, Window> lane : slice.lanes()) {
      lane.forEach((name, window) -> windows.merge(name, window, Intervals::merged));
    }
    long loadEnd = Math.clamp(phase.term.loadEnd(), slice.from(), slice.until());
    long warmup = NEVER;
    double asked = 0;
    for (int i = 0; i < phase.timelines.size(); i++) {
      Timeline timeline = phase.timelines.get(i);
      warmup = Math.min(warmup, timeline.warmup());
      timeline
          .coverage(slice.from(), loadEnd)
          .forEach(
              (name, seconds) -> {
                Window window = windows.computeIfAbsent(name, key -> new Window());
                window.cover(Math.max(window.seconds(), seconds));
              });
      if (phase.plan.parts().get(i).load() instanceof Load.Arrivals) {
        asked += timeline.position(loadEnd) - timeline.position(slice.from());
      }
    }
    return new Interval(
        slice.from() / 1e9,
        (slice.until() - slice.from()) / 1e9,
        Math.max(0, loadEnd - Math.max(slice.from(), warmup)) / 1e9,
        (int)
            phase.workers.stream()
                .filter(worker -> worker.onDutyBetween(slice.from(), slice.until()))
                .count(),
        Math.rint(asked / phase.share.count() * 1e6) / 1e6,
        windows,
        gauges(),
        phase.takeEvents());
  }

  /** The same interval, with the events that have come since. */
  Interval withLateEvents(Interval last) {
    return new Interval(
        last.start(),
        last.seconds(),
        last.measured(),
        last.users(),
        last.asked(),
        last.windows(),
        last.gauges(),
        Stream.concat(last.events().stream(), phase.takeEvents().stream()).toList());
  }

  private Map<String, Double> gauges() {
    Map<String, Double> gauges = new TreeMap<>();
    for (Probe probe : probes) {
      try {
        gauges.putAll(probe.sample());
      } catch (RuntimeException e) {
        phase.tell(
            "probe " + probes.indexOf(probe),
            () ->
                Event.note(
                    "A probe failed: " + phase.errors.describe(e, phase.plan.settings()::forEach)));
      }
    }
    gauges.values().removeIf(value -> !Double.isFinite(value));
    return gauges;
  }

  private static Window merged(Window into, Window other) {
    into.add(other);
    return into;
  }
}
