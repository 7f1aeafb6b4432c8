package dev.proofload.probes;

import dev.proofload.Reading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The processes behind one metrics address, identified by their start time and CPU time. Most
 * servers have one. If several workers answer in turn, each gauge is the highest of theirs.
 */
final class ScrapedProcesses {
  /** Start times are computed from the uptime, so they vary slightly between scrapes. */
  private static final double START_TIME_TOLERANCE_SECONDS = 2;

  private static final double MIN_LIFETIME_SECONDS = 0.1;

  /** A worker that has not answered in this many scrapes is treated as ended. */
  private static final int EXPIRE_AFTER_SCRAPES = 60;

  /**
   * With several workers, a restart is reported once none of the old ones has answered in this many
   * scrapes.
   */
  private static final int REPLACED_AFTER_SCRAPES = 10;

  /** The state kept between two scrapes of one process. */
  static final class ProcessState {
    final CpuMeter cpu = new CpuMeter();
    Map<String, Double> counts = Map.of();
    long countedAt;
    Map<String, Double> gauges = Map.of();

    private double started;
    private double cpuSeconds;
    private long lastScrape;
    private double firstSeen;
    private double lastSeen;
    private boolean isNew;

    private boolean matches(double start, double used) {
      // A replacement starts later by at least the time for which this process was watched.
      double slack =
          Math.clamp(
              (lastSeen - firstSeen) / 2, MIN_LIFETIME_SECONDS, START_TIME_TOLERANCE_SECONDS);
      // A metric that the page lacks is NaN, and is ignored.
      boolean other = Math.abs(start - started) > slack || used < cpuSeconds;
      return !other;
    }
  }

  private final List<ProcessState> processes = new ArrayList<>();
  private long scrapes;
  private double watchedSince;
  private boolean wasDown;

  /** The address did not answer. */
  void markDown() {
    wasDown = true;
  }

  /** The process that wrote a page. Times are in seconds, by the target's clock. */
  ProcessState identify(double start, double cpuSeconds, double now) {
    if (scrapes++ == 0) {
      watchedSince = now;
    }
    processes.removeIf(process -> scrapes - process.lastScrape > EXPIRE_AFTER_SCRAPES);
    ProcessState process =
        processes.stream()
            .filter(known -> known.matches(start, cpuSeconds))
            .max(Comparator.comparingDouble(known -> known.cpuSeconds))
            .orElseGet(ProcessState::new);
    if (!processes.contains(process)) {
      process.firstSeen = now;
      process.isNew = scrapes > 1 && (Double.isNaN(start) ? wasDown : start > watchedSince);
      processes.add(process);
    }
    process.started = start;
    process.cpuSeconds = cpuSeconds;
    process.lastScrape = scrapes;
    process.lastSeen = now;
    return process;
  }

  /** Whether processes that started during the run have just replaced all the others. */
  boolean restarted(double now) {
    List<ProcessState> old = processes.stream().filter(process -> !process.isNew).toList();
    int silence = old.size() == 1 || wasDown ? 1 : REPLACED_AFTER_SCRAPES;
    wasDown = false;
    if (old.size() == processes.size()
        || old.stream().anyMatch(w -> scrapes - w.lastScrape < silence)) {
      return false;
    }
    processes.removeAll(old);
    processes.forEach(process -> process.isNew = false);
    watchedSince = now;
    return true;
  }

  void reportMaxima(Reading into) {
    Map<String, Double> highest = new LinkedHashMap<>();
    processes.forEach(
        process -> process.gauges.forEach((name, value) -> highest.merge(name, value, Math::max)));
    highest.forEach(into::gauge);
  }
}
