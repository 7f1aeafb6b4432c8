package dev.proofload.bench;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** How long and how often to measure, and with which tools. Times are in seconds. */
final class BenchSettings {
  static final List<String> TOOLS =
      List.of("url", "java", "yaml", "wrk", "h2load", "pgbench", "k6", "gatling");

  @Option(names = "--rounds", paramLabel = "N", description = "Measurements for each median.")
  int rounds = 3;

  @Option(
      names = "--warmup",
      paramLabel = "SECONDS",
      description = "Proofload's warm-up. Gatling gets three times as long, and the others 1 s.")
  int warmup = 10;

  @Option(names = "--window", paramLabel = "SECONDS", description = "The measured time.")
  int window = 2;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "TOOL",
      description = "Runs only these: url, java, yaml, wrk, h2load, pgbench, k6, gatling.")
  List<String> only = new ArrayList<>();

  boolean valid() {
    return rounds > 0 && warmup > 0 && window > 0 && TOOLS.containsAll(only);
  }

  boolean wants(String tool) {
    return only.isEmpty() || only.contains(tool);
  }
}
