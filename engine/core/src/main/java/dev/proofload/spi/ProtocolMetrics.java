package dev.proofload.spi;

import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * The counters and timers that a protocol keeps. A rule may name one that a run never needed, and
 * such a counter is then 0. Implementations are found by {@link ServiceLoader}.
 */
public interface ProtocolMetrics {
  boolean hasCounter(String name);

  default boolean hasTimer(String name) {
    return false;
  }

  static Stream<ProtocolMetrics> all() {
    return ServiceLoader.load(ProtocolMetrics.class, ProtocolMetrics.class.getClassLoader())
        .stream()
        .map(ServiceLoader.Provider::get);
  }
}
