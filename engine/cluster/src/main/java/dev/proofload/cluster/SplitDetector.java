package dev.proofload.cluster;

import dev.proofload.BadInput;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Notices when a node is apart from others that it can reach: after a cut link, or because they
 * started at the same moment. Ignite never joins two clusters, so one side has to start anew.
 */
final class SplitDetector {
  private static final int MAX_REMEMBERED = 20;

  private final ClusterKeys keys;
  private final List<String> join;
  private final Set<NodeAddress> seenNodes = new LinkedHashSet<>();
  private Optional<NodeAddress> outsideNode = Optional.empty();

  SplitDetector(ClusterKeys keys, List<String> join) {
    this.keys = keys;
    this.join = join;
  }

  /** Those that it was told of, and those that it has met. */
  List<NodeAddress> known() {
    Set<NodeAddress> all = new LinkedHashSet<>();
    try {
      all.addAll(NodeAddress.lookUp(join, true));
    } catch (BadInput e) {
      // Kubernetes answered at the start, and is asked again next time.
    }
    all.addAll(seenNodes);
    return List.copyOf(all);
  }

  /**
   * A node of another cluster that this one should move to. A node that is alone moves, and else
   * all move to the lowest address. One that is only just joining is not outside twice in a row.
   */
  Optional<NodeAddress> nodeToRejoin(List<IgniteGrid.Peer> cluster) {
    List<NodeAddress> members =
        cluster.stream()
            .flatMap(peer -> peer.addresses().stream())
            .map(SplitDetector::numeric)
            .toList();
    cluster.stream()
        .filter(peer -> peer.addresses().size() == 1)
        .map(peer -> peer.addresses().getFirst())
        .filter(address -> seenNodes.size() < MAX_REMEMBERED)
        .forEach(seenNodes::add);
    String lowest = members.stream().map(NodeAddress::toString).min(String::compareTo).orElse("");
    Optional<NodeAddress> before = outsideNode;
    outsideNode =
        known().stream()
            .map(SplitDetector::numeric)
            .filter(other -> !members.contains(other))
            .filter(other -> cluster.size() == 1 || other.toString().compareTo(lowest) < 0)
            .sorted(Comparator.comparing(NodeAddress::toString))
            .filter(other -> keys.handshake(other) instanceof ClusterKeys.HandshakeResult.SameKey)
            .findFirst();
    return outsideNode.equals(before) ? outsideNode : Optional.empty();
  }

  private static NodeAddress numeric(NodeAddress address) {
    var found = address.resolve();
    return found.isUnresolved()
        ? address
        : new NodeAddress(found.getAddress().getHostAddress(), address.port());
  }
}
