package dev.proofload.probes;

import dev.proofload.Reading;
import dev.proofload.metrics.GaugeKey;

/**
 * Computes CPU use since the last sample as {@code 100 * CPU time / elapsed time}, so 100 is one
 * busy processor.
 */
final class CpuMeter {
  /** CPU time is too coarse to measure a shorter interval. */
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
