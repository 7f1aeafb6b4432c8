package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.figures.Event;
import dev.proofload.spi.Instruments;
import dev.proofload.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The rows of feeds that one user holds. */
final class Rows {
  private static final long POLL_NANOS = 50_000_000;

  private final Phase phase;
  private final int user;
  private Map<String, Feed.Row> held = Map.of();
  private Map<String, Feed.Row> lastUsed = Map.of();
  private volatile boolean reusesRows;
  private volatile boolean stopping;

  Rows(Phase phase, int user) {
    this.phase = phase;
    this.user = user;
  }

  Feed.Row get(String feed, RandomGenerator random, Instruments waiter) {
    Feed.Row row = heldOrDealt(feed, random);
    if (row != null) {
      return row;
    }
    // Outside the lock, which the clock needs to cut this user.
    Dealer dealer = dealer(feed);
    return hold(
        feed,
        dealer
            .borrow(waiter)
            .or(() -> reusesRows ? lastUsed(feed) : Optional.empty())
            .or(() -> rowToStopWith(feed, waiter))
            .orElseThrow(() -> ranOut(dealer)));
  }

  /**
   * A user's {@code stop} runs even if the feed has run out. It gets the row that the user had
   * last, or else the first row, once the load no longer needs that.
   */
  private Optional<Feed.Row> rowToStopWith(String feed, Instruments waiter) {
    if (dealer(feed).order() != Feed.Order.ONCE || !stopping) {
      return Optional.empty();
    }
    Optional<Feed.Row> own = lastUsed(feed);
    while (own.isEmpty()
        && phase.term.begun()
        && phase.doneAt() == Instruments.NEVER
        && phase.term.now() < phase.term.cutAt()) {
      waiter.await(() -> false, waiter.now() + POLL_NANOS);
    }
    return own.or(() -> Optional.of(dealer(feed).firstRow()));
  }

  void beginStop() {
    stopping = true;
  }

  private synchronized Optional<Feed.Row> lastUsed(String feed) {
    return Optional.ofNullable(lastUsed.get(feed));
  }

  private synchronized Feed.@Nullable Row heldOrDealt(String feed, RandomGenerator random) {
    Feed.Row row = held.get(feed);
    if (row != null) {
      return row;
    }
    row = dealer(feed).deal(() -> phase.seat(feed, user), random).orElse(null);
    return row == null ? null : hold(feed, row);
  }

  private synchronized Feed.Row hold(String feed, Feed.Row row) {
    if (held.isEmpty()) {
      held = new HashMap<>(2);
    }
    if (lastUsed.isEmpty()) {
      lastUsed = new HashMap<>(2);
    }
    held.put(feed, row);
    lastUsed.put(feed, row);
    return row;
  }

  /** Lets go of all but the user's own rows. */
  synchronized void beginIteration() {
    stopping = false;
    if (!held.isEmpty()) {
      held.keySet().removeIf(feed -> dealer(feed).order() != Feed.Order.PER_USER);
    }
  }

  /** A single try covers every branch, even with fewer rows than branches. */
  void beginPass() {
    reusesRows = true;
    beginIteration();
  }

  synchronized void forEachValue(BiConsumer<String, String> columnAndValue) {
    held.values().forEach(row -> row.values().forEach(columnAndValue));
  }

  private Dealer dealer(String feed) {
    Dealer dealer = phase.dealers.get(feed);
    if (dealer == null) {
      throw new BadInput(
          Text.plain(
              "There is no feed '%s' (the feeds: %s). Add it to the plan, or give --feed %s=FILE."
                  .formatted(feed, Text.list(phase.dealers.keySet()), feed)));
    }
    return dealer;
  }

  private Cut ranOut(Dealer dealer) {
    if (!phase.term.begun()) {
      phase.refuse(new BadInput(dealer.tooShort()));
    } else if (dealer.order() == Feed.Order.ONCE) {
      phase.stop(new Event(Event.Kind.EXHAUSTED, dealer.spent()));
    } else {
      phase.stop(Event.fault(dealer.tooShort()));
    }
    return new Cut();
  }
}
