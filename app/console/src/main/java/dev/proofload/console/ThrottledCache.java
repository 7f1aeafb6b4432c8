package dev.proofload.console;

import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Caches a value that is costly to compute. It is reloaded so seldom that this takes a small share
 * of one processor, however many pages poll and however large the run is.
 */
final class ThrottledCache<T> {
  private static final long MIN_INTERVAL_NANOS = 500_000_000;
  private static final long MAX_INTERVAL_NANOS = 30_000_000_000L;
  private static final int INTERVAL_PER_CPU_TIME = 200;

  /**
   * Idle time builds up credit to this limit, which pays for the first loads, when the code is
   * still cold.
   */
  private static final long MAX_CREDIT_NANOS = 30_000_000_000L;

  private final Supplier<T> loader;
  private final LongSupplier clock;
  private final LongSupplier cpuClock;
  private @Nullable T value;
  private long loadedAt;
  private long nextLoadAt;

  /** {@code cpuClock} gives the calling thread's CPU time. */
  ThrottledCache(Supplier<T> loader, LongSupplier clock, LongSupplier cpuClock) {
    this.loader = loader;
    this.clock = clock;
    this.cpuClock = cpuClock;
    this.nextLoadAt = clock.getAsLong() - MAX_CREDIT_NANOS;
  }

  synchronized T get() {
    long now = clock.getAsLong();
    if (value == null || (now - nextLoadAt >= 0 && now - loadedAt >= MIN_INTERVAL_NANOS)) {
      long before = cpuClock.getAsLong();
      value = loader.get();
      long delay = (cpuClock.getAsLong() - before) * INTERVAL_PER_CPU_TIME;
      loadedAt = now;
      nextLoadAt =
          now + Math.min(MAX_INTERVAL_NANOS, Math.max(nextLoadAt - now, -MAX_CREDIT_NANOS) + delay);
    }
    return value;
  }

  synchronized void invalidate() {
    value = null;
  }
}
