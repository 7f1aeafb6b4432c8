package dev.proofload.probes;

import dev.proofload.Probe;

/** A probe that reads gauges, and times no methods. */
interface GaugeProbe extends Probe {

  @Override
  default boolean mayTimeMethods() {
    return false;
  }
}
