package dev.proofload;

import java.time.Duration;
import java.util.List;

/**
 * Monitors something during the load, such as the target's memory. Like a plan it can be used for
 * many runs: each run opens a {@link Sampler} of its own.
 */
public interface Probe {
  /** Reads one target. All calls come from one thread of its own, so they may block. */
  @FunctionalInterface
  interface Sampler {
    /**
     * Called just before each phase's load, once a second during it, and at its end; never during
     * set-up or tear-down. A failure is noted once, and the next call comes as usual.
     */
    void sample(Reading into) throws Exception;

    /** Called once a phase's load has begun, with its warm-up and stages in order. */
    default void begin(List<Edge> edges) {}

    /** Called once, after the last phase. */
    default void close() throws Exception {}
  }

  /** When a warm-up or stage begins, by {@link System#nanoTime}. */
  record Edge(String window, long nanoTime) {}

  /** Makes probes force a garbage collection in the target this often, to measure its live heap. */
  record Collect(Duration every) implements Plan.Option {}

  /** Where a probe runs when nodes send the load. */
  enum Place {
    /** Once, on the coordinator, since it watches the target. */
    COORDINATOR,
    /** On each node. The nodes' gauges add up. */
    EACH_NODE_SUMMED,
    /** On each node. The highest of the nodes' gauges counts. */
    EACH_NODE_HIGHEST
  }

  /** The name in results, with no space and no secret, such as {@code pid:4711}. */
  String name();

  /** Called before the set-up. If it throws or hangs, the run is refused as bad input. */
  Sampler open() throws Exception;

  /** The same, for a probe that follows the plan's options. */
  default Sampler open(Plan plan) throws Exception {
    return open();
  }

  /** False if it never has such a gauge, so that a rule on it can be refused before the load. */
  default boolean mayHaveGauge(String gauge) {
    return true;
  }

  /** False if it never times the target's methods, for the same reason. */
  default boolean mayTimeMethods() {
    return true;
  }

  /** The values to mask in every message about this probe. */
  default Secrets secrets() {
    return none -> {};
  }

  /**
   * Above zero for a probe that counts the target's work: how long a phase waits for its first and
   * its last sample. No user stops before the last.
   */
  default Duration patience() {
    return Duration.ZERO;
  }

  default Place place() {
    return Place.COORDINATOR;
  }

  /** A probe with nothing to open. */
  static Probe of(String name, Sampler sampler) {
    return new Probe() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Sampler open() {
        return sampler;
      }
    };
  }
}
