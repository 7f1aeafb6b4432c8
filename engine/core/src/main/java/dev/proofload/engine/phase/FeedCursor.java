package dev.proofload.engine.phase;

import dev.proofload.Feed;
import dev.proofload.distributed.LoadShare;
import dev.proofload.distributed.NodeRows;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Deals one share of a feed's rows. It lasts for a whole run, so no phase reuses a spent row. */
public final class FeedCursor {
  private final String name;
  private final Feed feed;
  private final LoadShare share;
  private final long firstRow;
  private final AtomicLong rowsTaken = new AtomicLong();

  /** On a node, the rows that it holds of a feed whose rows are used once. */
  private final @Nullable NodeRows nodeRows;

  public FeedCursor(String name, Feed feed, LoadShare share) {
    this(name, feed, share, 0, null);
  }

  public FeedCursor(
      String name, Feed feed, LoadShare share, long firstRow, @Nullable NodeRows nodeRows) {
    this.firstRow = firstRow;
    this.nodeRows = nodeRows;
    this.name = name;
    this.feed = feed;
    this.share = share;
  }

  public Feed.Order order() {
    return feed.order();
  }

  /**
   * The next row, if one is left.
   *
   * @param userRow which row is the user's own, when each has one
   */
  public Optional<Feed.Row> nextRow(LongSupplier userRow, RandomGenerator random) {
    long index =
        switch (feed.order()) {
          case ONCE -> nodeRows == null ? nextIndex() : nodeRows.take();
          case CYCLE -> nextIndex() % feed.size();
          case RANDOM -> random.nextLong(feed.size());
          case PER_USER -> userRow.getAsLong();
        };
    return row(index);
  }

  /** A row from another node, if any has one left. The wait is outside the user's metrics. */
  public Optional<Feed.Row> borrow(ProtocolContext user) {
    if (nodeRows == null) {
      return Optional.empty();
    }
    Thread waiter = Thread.currentThread();
    CompletableFuture<Long> index = nodeRows.borrow();
    var unused = index.thenRun(() -> LockSupport.unpark(waiter));
    user.untimed(() -> user.await(index::isDone, ProtocolContext.NEVER));
    return row(index.join());
  }

  /** How many rows it has dealt in order. */
  public long rowsTaken() {
    return rowsTaken.get();
  }

  public Feed.Row firstRow() {
    return feed.row(0);
  }

  /**
   * The dealer for a tear-down, which must run even if every row is used. It then gets the first.
   *
   * @param unused the next unused row, if nodes did the dealing
   */
  public FeedCursor forTeardown(Optional<Long> unused) {
    if (order() != Feed.Order.ONCE) {
      return this;
    }
    long row = unused.orElseGet(this::nextIndex);
    return new FeedCursor(name, feed, LoadShare.WHOLE, row < feed.size() ? row : 0, null);
  }

  private Optional<Feed.Row> row(long index) {
    return index < feed.size() ? Optional.of(feed.row(index)) : Optional.empty();
  }

  public String exhaustedMessage() {
    return "The feed '%s' ran out after its %s, which ended the run."
        .formatted(Text.plain(name), Numbers.count(feed.size(), "row"));
  }

  public String tooShortMessage() {
    return "The feed '%s' has only %s, and each user needs its own. Add rows, or have at most that many users (--users, --max-users)."
        .formatted(Text.plain(name), Numbers.count(feed.size(), "row"));
  }

  private long nextIndex() {
    return firstRow + share.index() + rowsTaken.getAndIncrement() * share.count();
  }
}
