package dev.proofload.jdbc.probe;

import dev.proofload.Probe;
import dev.proofload.spi.ProbeProvider;

/** Provides {@code --probe jdbc:postgresql://…}. */
public final class PostgresProbeProvider implements ProbeProvider {
  @Override
  public String scheme() {
    return "jdbc";
  }

  @Override
  public Probe probe(String address) {
    return PostgresProbe.of(address, System.getenv());
  }
}
