package dev.proofload.cluster;

import dev.proofload.BadInput;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Detects a split cluster, where nodes can reach each other again after a network failure, or
 * started at the same moment. Ignite never merges two clusters, so one side has to rejoin.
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

  /** The nodes given with --join, and those seen in the cluster since. */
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
   * A node of another cluster that this one should move to. A node that is alone moves. Otherwise
   * all move to the lowest address. A node must be outside twice in a row, since it may be joining.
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
