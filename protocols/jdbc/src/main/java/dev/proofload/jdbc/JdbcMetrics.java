package dev.proofload.jdbc;

import dev.proofload.spi.ProtocolMetrics;

/** The name of JDBC's counter, for the engine's checks of rules. */
public final class JdbcMetrics implements ProtocolMetrics {
  @Override
  public boolean hasCounter(String name) {
    return name.equals("jdbc_reconnects");
  }
}
