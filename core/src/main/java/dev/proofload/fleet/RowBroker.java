package dev.proofload.fleet;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/**
 * Moves a feed's rows to the nodes that have run out, so that the feed ends only when every row is
 * used. Each move halves the fullest hand, so there are few of them at any rate of requests.
 */
public final class RowBroker {
  private static final int NOBODY = -1;

  private final String feed;
  private final Fleet fleet;

  /** No node holds more rows than this. */
  private final long[] most;

  /** For each node that is between phases, a row that it has not used. */
  private final long[] unused;

  private final Queue<Integer> wanting = new ArrayDeque<>();
  private int asked = NOBODY;

  /** The nodes share the rows from {@code firstRow} on. */
  public RowBroker(String feed, long firstRow, Fleet fleet) {
    this.feed = feed;
    this.fleet = fleet;
    most = new long[fleet.names().size()];
    Arrays.fill(most, Long.MAX_VALUE);
    unused = new long[most.length];
    Arrays.setAll(unused, node -> firstRow + node);
  }

  /** A row that no node has used, or an index beyond the feed if none is known. */
  public synchronized long unusedRow() {
    return Arrays.stream(unused).min().orElse(Hand.NO_ROW);
  }

  /** Passes over reports that are not about its feed. */
  public synchronized void hear(int node, Report report) {
    if (report instanceof Report.Wants wants && wants.feed().equals(feed)) {
      most[node] = 0;
      wanting.add(node);
    } else if (report instanceof Report.Spared spared && spared.feed().equals(feed)) {
      asked = NOBODY;
      most[node] = spared.kept();
      if (spared.rows().count() > 0) {
        grant(spared.rows());
      }
    } else if (report instanceof Report.Unused left && left.feed().equals(feed)) {
      unused[node] = left.row();
    } else if (report instanceof Report.Ready) {
      unused[node] = Hand.NO_ROW;
    } else if (report instanceof Report.Lost) {
      unused[node] = Hand.NO_ROW;
      most[node] = 0;
      wanting.removeIf(other -> other == node);
      asked = asked == node ? NOBODY : asked;
    }
    while (asked == NOBODY && !wanting.isEmpty()) {
      askTheFullest();
    }
  }

  private void askTheFullest() {
    int fullest = 0;
    for (int node = 1; node < most.length; node++) {
      fullest = most[node] > most[fullest] ? node : fullest;
    }
    if (most[fullest] == 0) {
      grant(RowRange.NONE);
    } else {
      asked = fullest;
      fleet.send(fullest, new Order.Spare(feed));
    }
  }

  private void grant(RowRange rows) {
    Integer node = wanting.poll();
    if (node != null) {
      most[node] = rows.count();
      fleet.send(node, new Order.Grant(feed, rows));
    }
  }
}
