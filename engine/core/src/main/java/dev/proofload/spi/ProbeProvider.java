package dev.proofload.spi;

import dev.proofload.Probe;
import java.util.Optional;

/** A plugin's probes: those whose address starts with its scheme and a colon. */
public interface ProbeProvider {
  /** In lower case, without the colon. */
  String scheme();

  /**
   * Checks the address, and connects to nothing until the probe is opened.
   *
   * @param address as the user gave it, with its scheme; it may hold a password
   * @throws dev.proofload.BadInput if the address is malformed
   */
  Probe probe(String address);

  /** Loads the plugin that owns a scheme, if there is one. */
  static Optional<ProbeProvider> forScheme(String scheme) {
    Plugins.loadForScheme(scheme);
    return Plugins.services(ProbeProvider.class).stream()
        .filter(provider -> provider.scheme().equals(scheme))
        .findFirst();
  }
}
