package dev.proofload.probes;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** The generator's own JVM, for code under test that runs inside it. */
record SelfProbe(Duration collectEvery) implements GaugeProbe {
  @Override
  public boolean mayHaveGauge(String gauge) {
    return JvmGauges.GAUGES.contains(gauge);
  }

  @Override
  public String name() {
    return "self";
  }

  @Override
  public Place place() {
    return Place.EACH_NODE_SUMMED;
  }

  @Override
  public Sampler open() throws IOException {
    return new JvmGauges(ManagementFactory.getPlatformMBeanServer(), () -> {}, collectEvery)::read;
  }
}
