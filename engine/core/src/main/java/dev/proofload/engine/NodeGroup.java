package dev.proofload.engine;

import dev.proofload.Plan;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.LoadShare;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.distributed.RowBroker;
import dev.proofload.metrics.UserStatus;
import dev.proofload.spi.UniqueNumbers;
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

/** The coordinator's connection to its nodes, and the state that lasts for the whole run. */
final class NodeGroup {
  record Received(int node, NodeMessage report) {}

  final NodeTransport transport;
  final List<String> names;

  /** Whether someone has asked for the users since the nodes last listed them. */
  final AtomicBoolean usersWanted = new AtomicBoolean();

  private final Queue<Received> inbox = new ConcurrentLinkedQueue<>();
  private final Map<Integer, List<UserStatus>> users = new ConcurrentHashMap<>();
  private final Map<String, RowBroker> brokers = new ConcurrentHashMap<>();

  NodeGroup(NodeTransport transport) {
    this.transport = transport;
    names = transport.names();
  }

  /** Gives each node its share. From now on, a node's message unparks the calling thread. */
  void assignShares(Plan plan, Map<String, Long> rowsTaken, boolean single) {
    Thread reader = Thread.currentThread();
    rowsTaken.forEach((feed, taken) -> brokers.put(feed, new RowBroker(feed, taken, transport)));
    transport.listen(
        (node, report) -> {
          // A user waits for these rows, so they do not queue behind the metrics.
          brokers.values().forEach(broker -> broker.onMessage(node, report));
          if (report instanceof NodeMessage.Users listed) {
            users.put(node, listed.users());
          } else if (!(report instanceof NodeMessage.Unused)) {
            inbox.add(new Received(node, report));
            LockSupport.unpark(reader);
          }
        });
    for (int node = 0; node < names.size(); node++) {
      LoadShare share = new LoadShare(node, names.size());
      transport.send(
          node,
          new CoordinatorMessage.Enlist(
              share, plan.seed(), plan.settings(), rowsTaken, UniqueNumbers.reserve(), single));
    }
  }

  /** A row of a feed that no node has used. Empty until the nodes have their shares. */
  Optional<Long> unusedRow(String feed) {
    return Optional.ofNullable(brokers.get(feed)).map(RowBroker::unusedRow);
  }

  void sendAll(CoordinatorMessage message) {
    for (int node = 0; node < names.size(); node++) {
      transport.send(node, message);
    }
  }

  @Nullable Received poll() {
    return inbox.poll();
  }

  /**
   * The users as the nodes last listed them. The nodes are asked again only after this is called.
   */
  List<UserStatus> users() {
    usersWanted.set(true);
    return users.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(UserStatus::id))
        .toList();
  }
}
