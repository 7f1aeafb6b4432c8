package dev.proofload.spi;

import java.util.stream.Stream;

/**
 * A Java API whose calls may block, as a driver with its own sockets does. The command runs a class
 * that uses one on virtual threads, so that it cannot hold up an event loop.
 */
public interface BlockingApi {
  String packageName();

  /** The JDK's database API, and the blocking APIs of the plugins loaded so far. */
  static Stream<String> packageNames() {
    return Stream.concat(
        Stream.of("java.sql"),
        Plugins.services(BlockingApi.class).stream().map(BlockingApi::packageName));
  }
}
