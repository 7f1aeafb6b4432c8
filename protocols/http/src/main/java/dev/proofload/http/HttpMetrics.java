package dev.proofload.http;

import dev.proofload.spi.ProtocolMetrics;

/** The names of HTTP's counters and timers, for the engine's checks of rules. */
public final class HttpMetrics implements ProtocolMetrics {
  @Override
  public boolean hasCounter(String name) {
    return name.matches("http\\.status\\.[1-9]\\d\\d|http\\.retries|bytes\\.(sent|received)");
  }

  @Override
  public boolean hasTimer(String name) {
    return name.matches("http\\.(connect|tls|first_byte)");
  }
}
