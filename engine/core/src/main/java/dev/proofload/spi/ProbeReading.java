package dev.proofload.spi;

import dev.proofload.Reading;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The engine's {@link Reading}, which also takes events, timers, counters and statements. */
public final class ProbeReading implements Reading {
  private final Map<String, Double> gauges = new LinkedHashMap<>();
  private final List<Event> events = new ArrayList<>();
  private final Window window = new Window();
  private final Map<String, Window> windows = new LinkedHashMap<>();
  private final boolean first;
  private final boolean last;

  public ProbeReading() {
    this(false, false);
  }

  public ProbeReading(boolean first, boolean last) {
    this.first = first;
    this.last = last;
  }

  public static ProbeReading of(Reading reading) {
    return (ProbeReading) reading;
  }

  @Override
  public boolean isFirst() {
    return first;
  }

  @Override
  public boolean isLast() {
    return last;
  }

  @Override
  public void gauge(String name, double value) {
    if (Double.isFinite(value)) {
      gauges.put(name, value == Math.rint(value) ? value : Math.rint(value * 1e6) / 1e6);
    }
  }

  @Override
  public void limit(String gauge, double value) {
    if (value > 0) {
      gauge(gauge + GaugeKey.LIMIT_SUFFIX, value);
    }
  }

  public void event(Event event) {
    events.add(event);
  }

  @Override
  public void restart(String sentence) {
    event(new Event(Event.Kind.RESTART, sentence));
  }

  /**
   * Takes timers and counters for the time since the previous sample. They join the warm-up or
   * stage in which that time lay; those of a phase's first sample are dropped.
   */
  public Window window() {
    return window;
  }

  /** Takes metrics for a warm-up or stage, from a probe that can tell where they belong. */
  public Window window(String name) {
    return windows.computeIfAbsent(name, key -> new Window());
  }

  /** All metrics by window, with those of {@link #window()} in the one that is named. */
  public Map<String, Window> windows(String current) {
    window(current).add(window);
    return windows;
  }

  public Map<String, Double> gauges() {
    return gauges;
  }

  public List<Event> events() {
    return events;
  }
}
