package dev.proofload.engine.runtime;

import dev.proofload.Threads;
import dev.proofload.spi.Loop;

/** The engine's only source of time and threads, so that tests can run it on virtual time. */
public interface Machine {
  /** Monotonic nanoseconds. */
  long now();

  /** Parks the calling thread until a time, or until it is unparked. */
  void parkUntil(long deadline);

  /** An unstarted thread that is not on a loop. */
  Thread newThread(Threads kind, Runnable task);

  Loop openLoop();

  int processors();

  /** The processor time that this process has used. */
  long cpuNanos();

  default void start(String name, Runnable task) {
    Thread thread = newThread(Threads.PLATFORM, task);
    thread.setName(name);
    thread.start();
  }
}
