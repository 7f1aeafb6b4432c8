package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.Result;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What ended during one second of a phase. Treat it as read-only: terminal, file and totals all get
 * the same value.
 *
 * @param start seconds since the phase began
 * @param seconds its length: 1, or less for a phase's last
 * @param measured how much of it lay after the warm-up and before the end of the load
 * @param users how many users were active in it, thinking included
 * @param asked how many arrivals the load asked for in it; 0 for a closed load
 * @param windows metrics by the window that the work belongs to: {@link Stage#WARMUP}, a stage's
 *     name, or the empty name for stages without one
 * @param nodes each node's part in it; none in a local run
 */
public record Interval(
    double start,
    double seconds,
    double measured,
    int users,
    double asked,
    Map<String, Window> windows,
    Map<String, Double> gauges,
    List<Event> events,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Result.Node> nodes)
    implements HistoryEntry {

  public Interval {
    Objects.requireNonNull(windows, "an interval has windows");
    Objects.requireNonNull(gauges, "an interval has gauges");
    Objects.requireNonNull(events, "an interval has events");
    nodes = Objects.requireNonNullElse(nodes, List.of());
  }

  public Interval(
      double start,
      double seconds,
      double measured,
      int users,
      double asked,
      Map<String, Window> windows,
      Map<String, Double> gauges,
      List<Event> events) {
    this(start, seconds, measured, users, asked, windows, gauges, events, List.of());
  }

  /**
   * Seconds for which the whole generator was paused, as by garbage collection, a signal or a busy
   * host.
   */
  public static final String PAUSED = "generator.paused";

  /** Seconds for which users' code blocked an event loop, on the worst loop. */
  public static final String STALLED = "generator.stalled";

  /** The share of the time for which the event loops that have users were busy. */
  public static final String BUSY = "generator.busy";

  /** The share of its processors that the generator used. */
  public static final String CPU = "generator.cpu";

  public static final String HEAP_MB = "generator.heap_mb";

  /** The metrics of {@link #all}, read-only. This nearly always avoids a copy. */
  public Window merged() {
    return windows.size() == 1 ? windows.values().iterator().next() : all();
  }

  /** All windows together, warm-up included. */
  public Window all() {
    Window all = new Window();
    windows.values().forEach(all::add);
    all.coverSeconds(seconds);
    return all;
  }
}
