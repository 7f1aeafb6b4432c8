package dev.proofload.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Proofload, through its launcher.
 *
 * @param file a scenario in testing/bench/proofload, or empty for the server's URL
 */
record ProofloadTool(String file, List<String> flags, boolean startsOnce) implements LoadTool {
  static final String LAUNCHER = Path.of("proofload").toAbsolutePath().toString();

  static ProofloadTool url(String... flags) {
    return of("", flags);
  }

  static ProofloadTool of(String file, String... flags) {
    return new ProofloadTool(file, List.of(flags), false);
  }

  ProofloadTool once() {
    return new ProofloadTool(file, flags, true);
  }

  static String scenario(String file) {
    return Path.of("testing/bench/proofload", file).toAbsolutePath().toString();
  }

  @Override
  public String name() {
    return file.isEmpty() ? "url" : file.substring(file.indexOf('.') + 1);
  }

  @Override
  public boolean prepare() {
    return true;
  }

  @Override
  public int warmup(BenchSettings settings) {
    return settings.warmup;
  }

  @Override
  public List<String> command(Job job) {
    String duration = "--duration=" + job.seconds() + "s";
    return flags.stream().anyMatch(flag -> flag.startsWith("--users"))
        ? command(job.url(), duration)
        : command(job.url(), duration, "--users=" + job.users());
  }

  List<String> command(String url, String... load) {
    String target = file.isEmpty() ? url + "/" : scenario(file);
    List<String> words = new ArrayList<>(List.of(LAUNCHER, "run", target, "--out=run"));
    if (!file.isEmpty() && !url.isEmpty()) {
      words.add("--set=" + (url.startsWith("jdbc:") ? "db=" : "base=") + url);
    }
    words.addAll(List.of(load));
    words.addAll(flags);
    return words;
  }

  @Override
  public boolean ranWithoutErrors(PinnedProcess process, String output) {
    JsonNode summary = summary(process);
    return Stream.of("/total/failed", "/iterations/failed", "/iterations/missed")
        .allMatch(count -> summary.requiredAt(count).asLong() == 0);
  }

  /** Runs to the end, for the figures that only Proofload itself can know. */
  JsonNode summary(String processors, String url, int warmup, int window)
      throws IOException, InterruptedException {
    var command = command(url, "--warmup=" + warmup + "s", "--duration=" + window + "s");
    try (PinnedProcess process = new PinnedProcess(name(), processors, command)) {
      if (!ranWithoutErrors(process, process.awaitOutput(warmup + window))) {
        throw process.failure("had errors");
      }
      return summary(process);
    }
  }

  static JsonNode summary(PinnedProcess process) {
    return process.json("run/summary.json");
  }
}
