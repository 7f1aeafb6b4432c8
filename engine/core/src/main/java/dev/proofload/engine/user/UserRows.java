package dev.proofload.engine.user;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.engine.phase.FeedCursor;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The rows of feeds that one user holds. */
final class UserRows {
  private static final long POLL_NANOS = 50_000_000;

  private final RunningPhase phase;
  private final int user;
  private Map<String, Feed.Row> held = Map.of();
  private Map<String, Feed.Row> lastUsed = Map.of();
  private volatile boolean reusesRows;
  private volatile boolean stopping;

  UserRows(RunningPhase phase, int user) {
    this.phase = phase;
    this.user = user;
  }

  Feed.Row get(String feed, RandomGenerator random, ProtocolContext waiter) {
    Feed.Row row = heldOrNext(feed, random);
    if (row != null) {
      return row;
    }
    // Waits outside the lock, which the ticker needs to cut this user.
    FeedCursor cursor = cursor(feed);
    return hold(
        feed,
        cursor
            .borrow(waiter)
            .or(() -> reusesRows ? lastUsed(feed) : Optional.empty())
            .or(() -> rowToStopWith(feed, waiter))
            .orElseThrow(() -> ranOut(cursor)));
  }

  /**
   * A user's {@code stop} runs even if the feed has run out. It gets the row that the user had
   * last, or else the first row, once the load no longer needs that.
   */
  private Optional<Feed.Row> rowToStopWith(String feed, ProtocolContext waiter) {
    if (cursor(feed).order() != Feed.Order.ONCE || !stopping) {
      return Optional.empty();
    }
    Optional<Feed.Row> own = lastUsed(feed);
    while (own.isEmpty()
        && phase.times.begun()
        && phase.threads.doneAt() == ProtocolContext.NEVER
        && phase.times.now() < phase.times.cutAt()) {
      waiter.await(() -> false, waiter.now() + POLL_NANOS);
    }
    return own.or(() -> Optional.of(cursor(feed).firstRow()));
  }

  void beginStop() {
    stopping = true;
  }

  private synchronized Optional<Feed.Row> lastUsed(String feed) {
    return Optional.ofNullable(lastUsed.get(feed));
  }

  private synchronized Feed.@Nullable Row heldOrNext(String feed, RandomGenerator random) {
    Feed.Row row = held.get(feed);
    if (row != null) {
      return row;
    }
    row = cursor(feed).nextRow(() -> phase.userRow(feed, user), random).orElse(null);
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

  /** Releases all rows except those of per-user feeds. */
  synchronized void beginIteration() {
    stopping = false;
    if (!held.isEmpty()) {
      held.keySet().removeIf(feed -> cursor(feed).order() != Feed.Order.PER_USER);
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

  /** The rows held now, which later iterations do not change. */
  synchronized List<Feed.Row> snapshot() {
    return List.copyOf(held.values());
  }

  private FeedCursor cursor(String feed) {
    FeedCursor cursor = phase.cursors.get(feed);
    if (cursor == null) {
      throw new BadInput(
          Text.plain(
              "There is no feed '%s' (the feeds: %s). Add it to the plan, or give --feed %s=FILE."
                  .formatted(feed, Text.list(phase.cursors.keySet()), feed)));
    }
    return cursor;
  }

  private IterationCut ranOut(FeedCursor cursor) {
    if (!phase.times.begun()) {
      phase.earlyEnd.refuse(new BadInput(cursor.tooShortMessage()));
    } else if (cursor.order() == Feed.Order.ONCE) {
      phase.earlyEnd.stop(new Event(Event.Kind.EXHAUSTED, cursor.exhaustedMessage()));
    } else {
      phase.earlyEnd.stop(Event.fault(cursor.tooShortMessage()));
    }
    return new IterationCut();
  }
}
