package dev.proofload.spi;

import java.util.stream.Stream;

/**
 * The counters and timers that a protocol keeps. A rule may name one that a run never needed, and
 * such a counter is then 0. Implementations are found by {@link Plugins}.
 */
public interface ProtocolMetrics {
  boolean hasCounter(String name);

  default boolean hasTimer(String name) {
    return false;
  }

  static Stream<ProtocolMetrics> all() {
    return Stream.concat(
        Stream.<ProtocolMetrics>of(Plugins::declaresCounter),
        Plugins.services(ProtocolMetrics.class).stream());
  }
}
