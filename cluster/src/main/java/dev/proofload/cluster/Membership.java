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
final class Membership {
  private static final int MOST_REMEMBERED = 20;

  private final Keys keys;
  private final List<String> join;
  private final Set<Address> met = new LinkedHashSet<>();
  private Optional<Address> outsider = Optional.empty();

  Membership(Keys keys, List<String> join) {
    this.keys = keys;
    this.join = join;
  }

  /** Those that it was told of, and those that it has met. */
  List<Address> known() {
    Set<Address> all = new LinkedHashSet<>();
    try {
      all.addAll(Address.lookUp(join, true));
    } catch (BadInput e) {
      // Kubernetes answered at the start, and is asked again next time.
    }
    all.addAll(met);
    return List.copyOf(all);
  }

  /**
   * A node of another cluster that this one should move to. A node that is alone moves, and else
   * all move to the lowest address. One that is only just joining is not outside twice in a row.
   */
  Optional<Address> elsewhere(List<Grid.Peer> cluster) {
    List<Address> members =
        cluster.stream()
            .flatMap(peer -> peer.addresses().stream())
            .map(Membership::numeric)
            .toList();
    cluster.stream()
        .filter(peer -> peer.addresses().size() == 1)
        .map(peer -> peer.addresses().getFirst())
        .filter(address -> met.size() < MOST_REMEMBERED)
        .forEach(met::add);
    String lowest = members.stream().map(Address::toString).min(String::compareTo).orElse("");
    Optional<Address> before = outsider;
    outsider =
        known().stream()
            .map(Membership::numeric)
            .filter(other -> !members.contains(other))
            .filter(other -> cluster.size() == 1 || other.toString().compareTo(lowest) < 0)
            .sorted(Comparator.comparing(Address::toString))
            .filter(other -> keys.knock(other) instanceof Keys.Answer.Ours)
            .findFirst();
    return outsider.equals(before) ? outsider : Optional.empty();
  }

  private static Address numeric(Address address) {
    var found = address.resolve();
    return found.isUnresolved()
        ? address
        : new Address(found.getAddress().getHostAddress(), address.port());
  }
}
