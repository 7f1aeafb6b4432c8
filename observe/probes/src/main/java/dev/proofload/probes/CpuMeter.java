package dev.proofload.probes;

import dev.proofload.Reading;
import dev.proofload.metrics.GaugeKey;

/** Turns processor time into the share of one processor that was used since the last sample. */
final class CpuMeter {
  /** Processor time is too coarse to say anything about a shorter stretch. */
  private static final double MIN_SECONDS = 0.2;

  private double lastCpuSeconds = Double.NaN;
  private long lastReadAt;

  void read(double cpuSeconds, Reading into) {
    long now = System.nanoTime();
    double seconds = (now - lastReadAt) / 1e9;
    if (seconds >= MIN_SECONDS && cpuSeconds >= lastCpuSeconds) {
      into.gauge(GaugeKey.CPU, Math.rint(1000 * (cpuSeconds - lastCpuSeconds) / seconds) / 10);
    }
    lastCpuSeconds = cpuSeconds;
    lastReadAt = now;
  }
}
