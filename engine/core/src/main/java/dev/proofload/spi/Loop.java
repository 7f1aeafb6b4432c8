package dev.proofload.spi;

import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * An event loop that can run users' virtual threads on the thread that does their I/O. The defaults
 * describe one that cannot.
 */
public interface Loop extends AutoCloseable {
  /** Opens loops. The engine finds one with {@link java.util.ServiceLoader}. */
  interface Provider {
    Loop open();
  }

  /** An unstarted virtual thread for a user. */
  default Thread newThread(Runnable task) {
    return Thread.ofVirtual().unstarted(task);
  }

  /** Parks a thread from {@link #newThread} until a {@link System#nanoTime}, or until unparked. */
  default void parkUntil(long deadline) {
    LockSupport.parkNanos(deadline - System.nanoTime());
  }

  /** The total time for which users' code has kept this loop from its I/O. */
  default long stalledNanos() {
    return 0;
  }

  /** The total time for which this loop has had something to do. */
  default long busyNanos() {
    return 0;
  }

  /**
   * The watchdog, called every few milliseconds from a platform thread. It frees the loop from a
   * thread that has held it since the last call, and returns that thread.
   */
  default Optional<Thread> releaseIfBlocked() {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
