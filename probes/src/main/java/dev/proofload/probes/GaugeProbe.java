package dev.proofload.probes;

import dev.proofload.Probe;
import dev.proofload.figures.GaugeKey;

/** A probe that reads the usual gauges, and times no methods. */
interface GaugeProbe extends Probe {
  @Override
  default boolean mayHaveGauge(String gauge) {
    return GaugeKey.USUAL.contains(gauge);
  }

  @Override
  default boolean mayTimeMethods() {
    return false;
  }
}
