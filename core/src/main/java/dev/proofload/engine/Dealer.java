package dev.proofload.engine;

import dev.proofload.Feed;
import dev.proofload.fleet.Hand;
import dev.proofload.fleet.Share;
import dev.proofload.spi.Instruments;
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
final class Dealer {
  private final String name;
  private final Feed feed;
  private final Share share;
  private final long firstRow;
  private final AtomicLong dealt = new AtomicLong();

  /** On a node, the rows that it holds of a feed whose rows are used once. */
  private final @Nullable Hand hand;

  Dealer(String name, Feed feed, Share share) {
    this(name, feed, share, 0, null);
  }

  Dealer(String name, Feed feed, Share share, long firstRow, @Nullable Hand hand) {
    this.firstRow = firstRow;
    this.hand = hand;
    this.name = name;
    this.feed = feed;
    this.share = share;
  }

  Feed.Order order() {
    return feed.order();
  }

  /**
   * The next row, if one is left.
   *
   * @param seat which row is the user's own, when each has one
   */
  Optional<Feed.Row> deal(LongSupplier seat, RandomGenerator random) {
    long index =
        switch (feed.order()) {
          case ONCE -> hand == null ? next() : hand.take();
          case CYCLE -> next() % feed.size();
          case RANDOM -> random.nextLong(feed.size());
          case PER_USER -> seat.getAsLong();
        };
    return row(index);
  }

  /** A row from another node, if any has one left. The wait is outside the user's figures. */
  Optional<Feed.Row> borrow(Instruments user) {
    if (hand == null) {
      return Optional.empty();
    }
    Thread waiter = Thread.currentThread();
    CompletableFuture<Long> index = hand.borrow();
    var unused = index.thenRun(() -> LockSupport.unpark(waiter));
    user.untimed(() -> user.await(index::isDone, Instruments.NEVER));
    return row(index.join());
  }

  /** How many rows it has dealt in order. */
  long dealt() {
    return dealt.get();
  }

  Feed.Row firstRow() {
    return feed.row(0);
  }

  /**
   * The dealer for a tear-down, which must run even if every row is used. It then gets the first.
   *
   * @param unused the next unused row, if nodes did the dealing
   */
  Dealer forTeardown(Optional<Long> unused) {
    if (order() != Feed.Order.ONCE) {
      return this;
    }
    long row = unused.orElseGet(this::next);
    return new Dealer(name, feed, Share.WHOLE, row < feed.size() ? row : 0, null);
  }

  private Optional<Feed.Row> row(long index) {
    return index < feed.size() ? Optional.of(feed.row(index)) : Optional.empty();
  }

  String spent() {
    return "The feed '%s' ran out after its %s, which ended the run."
        .formatted(Text.plain(name), Numbers.count(feed.size(), "row"));
  }

  String tooShort() {
    return "The feed '%s' has only %s, and each user needs its own. Add rows, or have at most that many users (--users, --max-users)."
        .formatted(Text.plain(name), Numbers.count(feed.size(), "row"));
  }

  private long next() {
    return firstRow + share.index() + dealt.getAndIncrement() * share.count();
  }
}
