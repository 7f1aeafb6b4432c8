package dev.proofload.accuracy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that ends, with all that it started, when this is closed. */
record StudyProcess(Process process) implements AutoCloseable {
  StudyProcess(ProcessBuilder builder) throws IOException {
    this(builder.start());
  }

  /** Runs one of this module's classes in a small JVM. It must end when its input closes. */
  static StudyProcess java(Class<?> main, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> line = new ArrayList<>(List.of(java, "-Xmx256m", "-XX:+UseSerialGC"));
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    line.addAll(List.of(arguments));
    return new StudyProcess(
        new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  static void kill(ProcessHandle process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill(process.toHandle());
  }
}
