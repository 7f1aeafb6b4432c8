package dev.proofload.spi;

/** What the load generator can run out of. Such a failure is not the target's. */
public enum ResourceShortage {
  MEMORY("memory or threads. Use fewer users, or give Java more with -Xmx."),

  /** Java raises its soft limit to the hard one when it starts, so only the hard limit matters. */
  FILE_DESCRIPTORS(
      "file descriptors. Raise the hard limit (ulimit -Hn) above the number of connections, or use"
          + " fewer users."),

  LOCAL_PORTS(
      "local ports. Reuse connections, widen net.ipv4.ip_local_port_range, set"
          + " net.ipv4.tcp_tw_reuse=1, or add machines.");

  private final String resourceAndFix;

  ResourceShortage(String resourceAndFix) {
    this.resourceAndFix = resourceAndFix;
  }

  /** The cause and the fix, as the verdict gives them. */
  public String message() {
    return "The generator ran out of " + resourceAndFix;
  }
}
