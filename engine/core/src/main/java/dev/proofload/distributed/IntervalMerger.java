package dev.proofload.distributed;

import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.NodeMetrics;
import dev.proofload.metrics.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Merges the nodes' intervals of one phase. Each node's nth interval belongs to the nth second
 * since the start, so clocks are never compared. Only {@link #markReported} may be called from
 * another thread.
 */
public final class IntervalMerger {
  private final List<String> names;
  private final Set<String> summedProbes;
  private final Map<Long, Second> open = new HashMap<>();
  private final long[] received;
  private final BitSet done = new BitSet();
  private final BitSet lost = new BitSet();
  private final Set<Event> reportedEvents = ConcurrentHashMap.newKeySet();

  /** Each node's latest value of the gauges that add up, since it may have none in some seconds. */
  private final Map<String, double[]> summedGauges = new HashMap<>();

  private long next;

  public IntervalMerger(List<String> names, List<Probe> probes) {
    this.names = names;
    received = new long[names.size()];
    summedProbes =
        probes.stream()
            .filter(probe -> probe.place() == Probe.Place.EACH_NODE_SUMMED)
            .map(Probe::name)
            .collect(Collectors.toSet());
  }

  /** Takes a node's next interval, whose windows it may change. */
  public void add(int node, Interval interval) {
    open.computeIfAbsent(received[node]++, index -> new Second()).add(node, interval);
  }

  /** The node has no more intervals. */
  public void finish(int node) {
    done.set(node);
  }

  public void markLost(int node) {
    finish(node);
    lost.set(node);
  }

  /** Whether every interval has been taken. */
  public boolean drained() {
    return open.isEmpty() && done.cardinality() == names.size();
  }

  /** The next interval, once no node has more to add to it. */
  public Optional<Interval> poll() {
    for (int node = 0; node < received.length; node++) {
      if (received[node] <= next && !done.get(node)) {
        return Optional.empty();
      }
    }
    Second whole = open.remove(next);
    next += whole == null ? 0 : 1;
    return Optional.ofNullable(whole).map(Second::merged);
  }

  /** Marks an event as reported, so that the nodes' copies of it are dropped. */
  public void markReported(Event event) {
    reportedEvents.add(event);
  }

  /** Reports a node's event once, with the name of the first node that had it. */
  public Optional<Event> eventIfNew(int node, Event event) {
    if (event.kind() == Event.Kind.FACT) {
      return Optional.of(event);
    } else if (!reportedEvents.add(event)) {
      return Optional.empty();
    }
    String where = event.kind() == Event.Kind.EXHAUSTED ? "" : "On node " + names.get(node) + ": ";
    return Optional.of(new Event(event.kind(), where + event.sentence(), event.facts()));
  }

  private final class Second {
    private final Map<String, Window> windows = new LinkedHashMap<>();
    private final Map<String, Double> gauges = new TreeMap<>();
    private final Map<Integer, Result.Node> nodes = new TreeMap<>();
    private final List<Runnable> newLevels = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private double start;
    private double seconds;
    private double measured;
    private double asked;
    private int users;

    void add(int node, Interval part) {
      nodes.put(node, NodeMetrics.of(names.get(node), part));
      start = part.start();
      seconds = Math.max(seconds, part.seconds());
      measured = Math.max(measured, part.measured());
      asked += part.asked();
      users += part.users();
      part.windows()
          .forEach((name, window) -> windows.merge(name, window, Second::mergeConcurrent));
      part.gauges().forEach((key, value) -> addGauge(node, key, value));
      part.events().forEach(event -> eventIfNew(node, event).ifPresent(events::add));
    }

    /** The generator's health is that of its worst node. */
    private void addGauge(int node, String key, double value) {
      gauges.merge(key, value, Math::max);
      if (summedProbes.contains(GaugeKey.probeOf(key))) {
        newLevels.add(
            () -> summedGauges.computeIfAbsent(key, k -> new double[names.size()])[node] = value);
      }
    }

    private static Window mergeConcurrent(Window into, Window other) {
      double covered = Math.max(into.seconds(), other.seconds());
      into.add(other);
      into.coverSeconds(covered);
      return into;
    }

    Interval merged() {
      newLevels.forEach(Runnable::run);
      summedGauges.forEach(
          (key, each) -> gauges.computeIfPresent(key, (k, worst) -> Arrays.stream(each).sum()));
      lost.stream()
          .forEach(node -> nodes.merge(node, NodeMetrics.lost(names.get(node)), NodeMetrics::plus));
      return new Interval(
          start,
          seconds,
          measured,
          users,
          Math.rint(asked * 1e6) / 1e6,
          windows,
          gauges,
          events,
          List.copyOf(nodes.values()));
    }
  }
}
