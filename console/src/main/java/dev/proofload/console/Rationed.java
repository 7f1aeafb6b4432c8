package dev.proofload.console;

import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A view that is costly to make, made so seldom that it takes a small share of one processor
 * however many pages ask, and however large the run is.
 */
final class Rationed<T> {
  private static final long LEAST_REST = 500_000_000;
  private static final long MOST_REST = 30_000_000_000L;
  private static final int REST_PER_COST = 200;

  /** Rest that may be banked, which pays for the first, cold times. */
  private static final long MOST_BANKED = 30_000_000_000L;

  private final Supplier<T> maker;
  private final LongSupplier clock;
  private final LongSupplier work;
  private @Nullable T value;
  private long made;
  private long paidUp;

  /** {@code work} gives the calling thread's processor time. */
  Rationed(Supplier<T> maker, LongSupplier clock, LongSupplier work) {
    this.maker = maker;
    this.clock = clock;
    this.work = work;
    this.paidUp = clock.getAsLong() - MOST_BANKED;
  }

  synchronized T get() {
    long now = clock.getAsLong();
    if (value == null || (now - paidUp >= 0 && now - made >= LEAST_REST)) {
      long before = work.getAsLong();
      value = maker.get();
      long owed = (work.getAsLong() - before) * REST_PER_COST;
      made = now;
      paidUp = now + Math.min(MOST_REST, Math.max(paidUp - now, -MOST_BANKED) + owed);
    }
    return value;
  }

  synchronized void forget() {
    value = null;
  }
}
