package dev.proofload;

import java.util.Map;

/** Samples gauges once per interval, on the thread that writes intervals. */
@FunctionalInterface
public interface Probe {
  Map<String, Double> sample();
}
