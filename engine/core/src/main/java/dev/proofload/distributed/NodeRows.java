package dev.proofload.distributed;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The rows that one node holds of a feed whose rows are each used once. When they run out, it asks
 * the {@link RowBroker} for more. Any thread may use it.
 */
public final class NodeRows {
  /** An index beyond the end of any feed. */
  public static final long NO_ROW = Long.MAX_VALUE;

  private final String feed;
  private final Consumer<NodeMessage> coordinator;
  private final Queue<CompletableFuture<Long>> waiting = new ArrayDeque<>();
  private RowRange rows;
  private boolean exhausted;

  public NodeRows(String feed, RowRange rows, Consumer<NodeMessage> coordinator) {
    this.feed = feed;
    this.coordinator = coordinator;
    this.rows = rows;
  }

  /** The next row that this node holds. */
  public synchronized long take() {
    if (rows.count() == 0) {
      return NO_ROW;
    }
    long row = rows.first();
    rows = rows.skip(1);
    return row;
  }

  /** Tells the coordinator which row it would take next. */
  public synchronized void reportUnused() {
    coordinator.accept(new NodeMessage.Unused(feed, rows.count() == 0 ? NO_ROW : rows.first()));
  }

  /** The next row that any node holds. */
  public synchronized CompletableFuture<Long> borrow() {
    CompletableFuture<Long> row = new CompletableFuture<>();
    waiting.add(row);
    if (waiting.size() == 1) {
      serveWaiting();
    }
    return row;
  }

  public synchronized void grant(RowRange more) {
    rows = more;
    exhausted = more.count() == 0;
    serveWaiting();
  }

  public synchronized void giveUpHalf() {
    long kept = rows.count() / 2;
    coordinator.accept(new NodeMessage.Spared(feed, rows.skip(kept), kept));
    rows = rows.limit(kept);
  }

  private void serveWaiting() {
    while (!waiting.isEmpty() && (exhausted || rows.count() > 0)) {
      waiting.remove().complete(take());
    }
    if (!waiting.isEmpty()) {
      coordinator.accept(new NodeMessage.Wants(feed));
    }
  }
}
