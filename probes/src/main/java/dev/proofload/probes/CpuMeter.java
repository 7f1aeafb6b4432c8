package dev.proofload.probes;

import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Reading;

/** Turns processor time into the share of one processor that was used since the last sample. */
final class CpuMeter {
  /** Processor time is too coarse to say anything about a shorter stretch. */
  private static final double SHORTEST = 0.2;

  private double used = Double.NaN;
  private long since;

  void read(double cpuSeconds, Reading into) {
    long now = System.nanoTime();
    double seconds = (now - since) / 1e9;
    if (seconds >= SHORTEST && cpuSeconds >= used) {
      into.gauge(GaugeKey.CPU, Math.rint(1000 * (cpuSeconds - used) / seconds) / 10);
    }
    used = cpuSeconds;
    since = now;
  }
}
