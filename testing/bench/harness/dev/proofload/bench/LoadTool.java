package dev.proofload.bench;

import java.io.IOException;
import java.util.List;

/** A load generator with its scenario. */
interface LoadTool {
  /** Users who repeat the scenario against a server for so many seconds. */
  record Job(String url, int users, int seconds) {}

  /** As {@code --only} spells it. */
  String name();

  /** Fetches and compiles what it needs. False if it is not to be had. */
  boolean prepare() throws IOException;

  List<String> command(Job job);

  /** Whether its own account of a finished run, which printed this, has no error in it. */
  boolean ranWithoutErrors(PinnedProcess process, String output) throws IOException;

  /** The seconds that it needs to reach its steady rate. */
  default int warmup(BenchSettings settings) {
    return 1;
  }

  /** The seconds by which its own clock may start before its first request. */
  default int headStart() {
    return 1;
  }

  /** Whether it saves warm-ups by starting once, with a window for each round. */
  default boolean startsOnce() {
    return false;
  }
}
