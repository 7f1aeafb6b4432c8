package dev.proofload.bench;

import dev.proofload.store.Json;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A command on processors of its own and in a folder of its own, with all that it starts. */
final class PinnedProcess implements AutoCloseable {
  /** The harness and its servers have processor 0. */
  static final String ONE_CORE = "1";

  static final String TWO_CORES = "0,1";

  private final Path folder = Files.createTempDirectory("proofload-bench");
  private final String name;
  private final Process process;

  PinnedProcess(String name, String processors, List<String> command) throws IOException {
    this.name = name;
    var pinned = Stream.concat(Stream.of("taskset", "-c", processors), command.stream());
    process =
        new ProcessBuilder(pinned.toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
  }

  /** A program of the JDK that runs the harness. */
  static String jdkProgram(String program) {
    return Path.of(System.getProperty("java.home"), "bin", program).toString();
  }

  /** A file that it wrote. */
  JsonNode json(String file) {
    return Json.MAPPER.readTree(folder.resolve(file));
  }

  private Stream<ProcessHandle> tree() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants());
  }

  /** User and system time so far. */
  double cpuSeconds() {
    return tree()
            .flatMap(member -> member.info().totalCpuDuration().stream())
            .mapToLong(Duration::toNanos)
            .sum()
        / 1e9;
  }

  double residentMegabytes() throws IOException {
    long kilobytes = 0;
    for (ProcessHandle member : tree().toList()) {
      for (String line : Files.readAllLines(Path.of("/proc/" + member.pid() + "/status"))) {
        kilobytes += line.startsWith("VmRSS:") ? Long.parseLong(line.replaceAll("\\D", "")) : 0;
      }
    }
    return kilobytes / 1024.0;
  }

  void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw failure("ended early");
    }
  }

  /** Waits for it to end with status 0, and gives what it printed. */
  String awaitOutput(int seconds) throws IOException, InterruptedException {
    return awaitOutput(seconds, 0);
  }

  String awaitOutput(int seconds, int status) throws IOException, InterruptedException {
    if (!process.waitFor(seconds + 60L, TimeUnit.SECONDS)) {
      throw failure("did not end");
    }
    if (process.exitValue() != status) {
      throw failure("ended with status " + process.exitValue());
    }
    return output();
  }

  IOException failure(String what) throws IOException {
    String output = output();
    return new IOException(
        name + " " + what + "\n" + output.substring(Math.max(0, output.length() - 3000)));
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("output"));
  }

  @Override
  public void close() {
    tree().toList().forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
    Programs.delete(folder);
  }
}
