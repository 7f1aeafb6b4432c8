package dev.proofload.probes;

import dev.proofload.Probe;
import dev.proofload.Secrets;
import java.io.IOException;
import java.time.Duration;

/** The methods that an agent, or a timing proxy, times inside the target. */
record AgentProbe(AgentAddress address) implements Probe {
  @Override
  public boolean mayHaveGauge(String gauge) {
    return false;
  }

  @Override
  public String name() {
    return address.toString();
  }

  @Override
  public Sampler open() {
    try {
      return new AgentSampler(address, address.connect());
    } catch (IOException e) {
      throw address.connectionError(e);
    }
  }

  @Override
  public Secrets secrets() {
    return address;
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(10);
  }
}
