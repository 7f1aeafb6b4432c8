package dev.proofload.probes;

import dev.proofload.figures.Reading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The processes that answer at one metrics address, told apart by their start and processor times.
 * Most servers have one. Where several take turns, each gauge is that of the highest.
 */
final class Workers {
  /** Start times are worked out from the uptime, so they wobble. */
  private static final double WOBBLE_SECONDS = 2;

  private static final double SHORTEST_LIFE_SECONDS = 0.1;

  /** A worker that has not answered in this many pages is taken to have ended. */
  private static final int FORGOTTEN_AFTER = 60;

  /** Of several workers, all were replaced once none has answered in this many pages. */
  private static final int REPLACED_AFTER = 10;

  /** What must be remembered from one of a process's pages to its next. */
  static final class Worker {
    final CpuMeter cpu = new CpuMeter();
    Map<String, Double> counts = Map.of();
    long countedAt;
    Map<String, Double> gauges = Map.of();

    private double started;
    private double cpuSeconds;
    private long lastPage;
    private double firstSeen;
    private double lastSeen;
    private boolean newcomer;

    private boolean couldBe(double start, double used) {
      // A successor starts later by at least the time for which this one was watched.
      double slack = Math.clamp((lastSeen - firstSeen) / 2, SHORTEST_LIFE_SECONDS, WOBBLE_SECONDS);
      // A figure that the page lacks is NaN, and tells nothing.
      boolean other = Math.abs(start - started) > slack || used < cpuSeconds;
      return !other;
    }
  }

  private final List<Worker> workers = new ArrayList<>();
  private long pages;
  private double watchedSince;
  private boolean wasDown;

  /** The address did not answer. */
  void down() {
    wasDown = true;
  }

  /** The process that wrote a page. Times are in seconds, by the target's clock. */
  Worker identify(double start, double cpuSeconds, double now) {
    if (pages++ == 0) {
      watchedSince = now;
    }
    workers.removeIf(worker -> pages - worker.lastPage > FORGOTTEN_AFTER);
    Worker worker =
        workers.stream()
            .filter(known -> known.couldBe(start, cpuSeconds))
            .max(Comparator.comparingDouble(known -> known.cpuSeconds))
            .orElseGet(Worker::new);
    if (!workers.contains(worker)) {
      worker.firstSeen = now;
      worker.newcomer = pages > 1 && (Double.isNaN(start) ? wasDown : start > watchedSince);
      workers.add(worker);
    }
    worker.started = start;
    worker.cpuSeconds = cpuSeconds;
    worker.lastPage = pages;
    worker.lastSeen = now;
    return worker;
  }

  /** Whether processes that began during the watch have just taken the place of all others. */
  boolean restarted(double now) {
    List<Worker> old = workers.stream().filter(worker -> !worker.newcomer).toList();
    int silence = old.size() == 1 || wasDown ? 1 : REPLACED_AFTER;
    wasDown = false;
    if (old.size() == workers.size() || old.stream().anyMatch(w -> pages - w.lastPage < silence)) {
      return false;
    }
    workers.removeAll(old);
    workers.forEach(worker -> worker.newcomer = false);
    watchedSince = now;
    return true;
  }

  void highest(Reading into) {
    Map<String, Double> highest = new LinkedHashMap<>();
    workers.forEach(
        worker -> worker.gauges.forEach((name, value) -> highest.merge(name, value, Math::max)));
    highest.forEach(into::gauge);
  }
}
