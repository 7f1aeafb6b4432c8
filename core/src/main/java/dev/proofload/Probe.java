package dev.proofload;

import dev.proofload.figures.Reading;
import dev.proofload.spi.Secrets;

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

    /** Called once, after the last phase. */
    default void close() throws Exception {}
  }

  /** As results show it, with no space and no secret: {@code pid:4711}. */
  String name();

  /** Called before the set-up. If it throws or hangs, the run is refused as bad input. */
  Sampler open() throws Exception;

  /** What no message about this probe may show. */
  default Secrets secrets() {
    return none -> {};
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
