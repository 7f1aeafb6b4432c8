package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a node listens. It also uses the next port. */
record NodeAddress(String host, int port) {
  private static final Pattern PATTERN =
      Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]+)|([\\w:]+:[\\w:]*)):(\\d{4,5})");
  private static final String KUBERNETES = "kubernetes:";

  static NodeAddress parse(String text) {
    Matcher parts = PATTERN.matcher(text.strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(4)) : 0;
    if (port < 1024 || port > 65_534) {
      throw new BadInput(
          "'%s' is not a node's address. Write HOST:PORT, with a port from 1024 to 65534."
              .formatted(Text.shorten(Text.plain(text), 100)));
    }
    String host = text.strip().substring(0, parts.start(4) - 1);
    return new NodeAddress(host.replaceAll("[\\[\\]]", ""), port);
  }

  /**
   * Resolves a list of addresses and Kubernetes services to the current nodes.
   *
   * @param starting whether to include a service's pods that are not ready yet
   */
  static List<NodeAddress> lookUp(List<String> list, boolean starting) {
    List<NodeAddress> all = new ArrayList<>();
    for (String item : list) {
      if (item.strip().startsWith(KUBERNETES) && !PATTERN.matcher(item.strip()).matches()) {
        String service = item.strip().substring(KUBERNETES.length());
        all.addAll(KubernetesDiscovery.of(System.getenv()).pods(service, starting));
      } else if (!item.isBlank()) {
        all.add(parse(item));
      }
    }
    return all;
  }

  InetSocketAddress resolve() {
    return new InetSocketAddress(host, port);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
