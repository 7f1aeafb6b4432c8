package dev.proofload.distributed;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/**
 * Moves a feed's rows to the nodes that have run out, so that the feed ends only when every row is
 * used. Each move takes half of the rows of the node that has most, so there are few moves at any
 * request rate.
 */
public final class RowBroker {
  private static final int NO_NODE = -1;

  private final String feed;
  private final NodeTransport transport;

  /** No node holds more rows than this. */
  private final long[] maxRowsHeld;

  /** For each node that is between phases, a row that it has not used. */
  private final long[] unused;

  private final Queue<Integer> waitingNodes = new ArrayDeque<>();
  private int askedNode = NO_NODE;

  /** The nodes share the rows from {@code firstRow} on. */
  public RowBroker(String feed, long firstRow, NodeTransport transport) {
    this.feed = feed;
    this.transport = transport;
    maxRowsHeld = new long[transport.names().size()];
    Arrays.fill(maxRowsHeld, Long.MAX_VALUE);
    unused = new long[maxRowsHeld.length];
    Arrays.setAll(unused, node -> firstRow + node);
  }

  /** A row that no node has used, or an index beyond the feed if none is known. */
  public synchronized long unusedRow() {
    return Arrays.stream(unused).min().orElse(NodeRows.NO_ROW);
  }

  /** Ignores messages that are not about its feed. */
  public synchronized void onMessage(int node, NodeMessage report) {
    if (report instanceof NodeMessage.Wants wants && wants.feed().equals(feed)) {
      maxRowsHeld[node] = 0;
      waitingNodes.add(node);
    } else if (report instanceof NodeMessage.Spared spared && spared.feed().equals(feed)) {
      askedNode = NO_NODE;
      maxRowsHeld[node] = spared.kept();
      if (spared.rows().count() > 0) {
        grant(spared.rows());
      }
    } else if (report instanceof NodeMessage.Unused left && left.feed().equals(feed)) {
      unused[node] = left.row();
    } else if (report instanceof NodeMessage.Ready) {
      unused[node] = NodeRows.NO_ROW;
    } else if (report instanceof NodeMessage.Lost) {
      unused[node] = NodeRows.NO_ROW;
      maxRowsHeld[node] = 0;
      waitingNodes.removeIf(other -> other == node);
      askedNode = askedNode == node ? NO_NODE : askedNode;
    }
    while (askedNode == NO_NODE && !waitingNodes.isEmpty()) {
      askTheFullest();
    }
  }

  private void askTheFullest() {
    int fullest = 0;
    for (int node = 1; node < maxRowsHeld.length; node++) {
      fullest = maxRowsHeld[node] > maxRowsHeld[fullest] ? node : fullest;
    }
    if (maxRowsHeld[fullest] == 0) {
      grant(RowRange.NONE);
    } else {
      askedNode = fullest;
      transport.send(fullest, new CoordinatorMessage.Spare(feed));
    }
  }

  private void grant(RowRange rows) {
    Integer node = waitingNodes.poll();
    if (node != null) {
      maxRowsHeld[node] = rows.count();
      transport.send(node, new CoordinatorMessage.Grant(feed, rows));
    }
  }
}
