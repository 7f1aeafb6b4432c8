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
  private static final long MOST_REST = 10_000_000_000L;
  private static final int REST_PER_COST = 150;

  private final Supplier<T> maker;
  private final LongSupplier clock;
  private final LongSupplier work;
  private @Nullable T value;
  private long due;

  /** {@code work} gives the calling thread's processor time. */
  Rationed(Supplier<T> maker, LongSupplier clock, LongSupplier work) {
    this.maker = maker;
    this.clock = clock;
    this.work = work;
  }

  synchronized T get() {
    if (value == null || clock.getAsLong() - due >= 0) {
      long before = work.getAsLong();
      // The first time goes on loading classes, and says nothing of the next.
      int share = value == null ? 0 : REST_PER_COST;
      value = maker.get();
      long rest = Math.clamp((work.getAsLong() - before) * share, LEAST_REST, MOST_REST);
      due = clock.getAsLong() + rest;
    }
    return value;
  }

  synchronized void forget() {
    value = null;
  }
}
