package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command as a process of its own, with an empty environment, and its output in a file. */
record CommandProcess(Process process, Path log) implements AutoCloseable {
  /** These start soonest. */
  private static final String OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  static CommandProcess start(Path folder, List<String> options, String words) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(OPTIONS.split(" ")));
    command.addAll(options);
    command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(CommandOutcome.args(words)));
    Path log = Files.createTempFile(folder, "", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("PROOFLOAD_JAVA_OPTS", OPTIONS);
    return new CommandProcess(
        builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  void await(String text) throws Exception {
    BackgroundCommand.until(() -> output().contains(text) || !process.isAlive());
    assertThat(output()).contains(text);
  }

  /** SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
