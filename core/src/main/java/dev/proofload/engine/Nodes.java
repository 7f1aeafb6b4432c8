package dev.proofload.engine;

import dev.proofload.Plan;
import dev.proofload.fleet.Fleet;
import dev.proofload.fleet.Order;
import dev.proofload.fleet.Report;
import dev.proofload.fleet.RowBroker;
import dev.proofload.fleet.Share;
import dev.proofload.spi.Unique;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A coordinator's dealings with its nodes that last for a whole run. */
final class Nodes {
  record Heard(int node, Report report) {}

  final Fleet fleet;
  final List<String> names;

  /** Whether someone has asked for the users since the nodes last listed them. */
  final AtomicBoolean usersWanted = new AtomicBoolean();

  private final Queue<Heard> inbox = new ConcurrentLinkedQueue<>();
  private final Map<Integer, List<UserStatus>> users = new ConcurrentHashMap<>();
  private final Map<String, RowBroker> brokers = new ConcurrentHashMap<>();

  Nodes(Fleet fleet) {
    this.fleet = fleet;
    names = fleet.names();
  }

  /** Gives each node its share. From now on, a report unparks the calling thread. */
  void enlist(Plan whole, Map<String, Long> rowsTaken, boolean single) {
    Thread reader = Thread.currentThread();
    rowsTaken.forEach((feed, taken) -> brokers.put(feed, new RowBroker(feed, taken, fleet)));
    fleet.listen(
        (node, report) -> {
          // A user waits for these rows, so they do not queue behind the figures.
          brokers.values().forEach(broker -> broker.hear(node, report));
          if (report instanceof Report.Users listed) {
            users.put(node, listed.users());
          } else if (!(report instanceof Report.Unused)) {
            inbox.add(new Heard(node, report));
            LockSupport.unpark(reader);
          }
        });
    for (int node = 0; node < names.size(); node++) {
      Share share = new Share(node, names.size());
      fleet.send(
          node,
          new Order.Enlist(
              share, whole.seed(), whole.settings(), rowsTaken, Unique.reserve(), single));
    }
  }

  /** A row of a feed that no node has used. Empty until the nodes have their shares. */
  Optional<Long> unusedRow(String feed) {
    return Optional.ofNullable(brokers.get(feed)).map(RowBroker::unusedRow);
  }

  void sendAll(Order order) {
    for (int node = 0; node < names.size(); node++) {
      fleet.send(node, order);
    }
  }

  @Nullable Heard poll() {
    return inbox.poll();
  }

  /** As the nodes last listed them. They are asked again only when someone looks. */
  List<UserStatus> users() {
    usersWanted.set(true);
    return users.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(UserStatus::id))
        .toList();
  }
}
