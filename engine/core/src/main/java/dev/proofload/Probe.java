package dev.proofload;

import dev.proofload.figures.Reading;
import java.time.Duration;
import java.util.List;

/**
 * Something to watch beside the load, such as the target's memory. Like a plan it can be used for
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

  /** Has probes collect the target's garbage this often, so that its heap shows what is kept. */
  record Collect(Duration every) implements Plan.Option {}

  /** Where a probe runs when nodes send the load. */
  enum Place {
    /** Once, beside the coordinator, since it watches the target. */
    COORDINATOR,
    /** Beside each node's users. The nodes' gauges add up. */
    EACH_NODE_SUMMED,
    /** Beside each node's users. The highest of the nodes' gauges counts. */
    EACH_NODE_HIGHEST
  }

  /** As results show it, with no space and no secret: {@code pid:4711}. */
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

  /** What no message about this probe may show. */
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
