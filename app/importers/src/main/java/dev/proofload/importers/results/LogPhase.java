package dev.proofload.importers.results;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The rows of a log that ran under one load. */
interface LogPhase extends AutoCloseable {
  /** 0 if the log does not tell. */
  int users();

  double seconds();

  void replay(Consumer<Interval> history);

  @Override
  default void close() {}

  static Interval interval(double start, double seconds, int users, Window window) {
    window.coverSeconds(seconds);
    return new Interval(start, seconds, seconds, users, 0, Map.of("", window), Map.of(), List.of());
  }
}
