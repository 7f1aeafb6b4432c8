package dev.proofload.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.testkit.Programs;
import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.CallStats;
import dev.proofload.timing.recorder.CallSubscription.WindowStats;
import dev.proofload.timing.wire.AgentClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** A JVM of the test's own, for the agent to go into. */
final class TargetJvm implements AutoCloseable {
  static final String AGENT = System.getProperty("proofload.agent");
  static final Path JDK = Path.of(System.getProperty("java.home"));

  final int port = Programs.freePort();
  Process process;

  /** What it printed before it was ready. */
  final List<String> startupOutput = new ArrayList<>();

  private AgentClient client;

  /** The test is skipped if that version is not installed. */
  static Path jdk(int version) throws IOException {
    Path folder = Path.of("/usr/lib/jvm");
    try (Stream<Path> installed = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path home : Stream.concat(Stream.of(JDK), installed).toList()) {
        Path release = home.resolve("release");
        if (Files.isExecutable(home.resolve("bin/java"))
            && Files.exists(release)
            && Files.readString(release).contains("JAVA_VERSION=\"" + version)) {
          return home;
        }
      }
    }
    throw new TestAbortedException("Java " + version + " is not installed in " + folder);
  }

  static Path testClasses() throws Exception {
    return Path.of(TargetJvm.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Starts the driver, with none of our jars on its class path. Null options mean no agent. */
  TargetJvm startDriver(String options) throws Exception {
    return start(JDK, options, "-cp", testClasses().toString(), "com.acme.Driver");
  }

  TargetJvm start(Path jdk, String options, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(jdk.resolve("bin/java").toString());
    command.addAll(List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    if (options != null) {
      command.add("-javaagent:" + AGENT + "=port=" + port + "," + options);
    }
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", AgentOptions.TOKEN_VARIABLE));
    process = builder.start();
    for (String line = line(); !line.equals("ready"); line = line()) {
      startupOutput.add(line);
    }
    return this;
  }

  String send(String command) throws IOException {
    process.getOutputStream().write((command + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return line();
  }

  /** Connects at the first call, and reads from then on. */
  AgentClient client() throws IOException {
    if (client == null) {
      client = AgentClient.connect(AgentOptions.parse("port=" + port).address(), "");
      client.subscribe();
    }
    return client;
  }

  /** The calls since the last time, by names such as {@code Work.add(long)}. */
  Map<String, CallStats> calls() throws IOException {
    return client().read().stream()
        .collect(
            Collectors.toMap(
                row ->
                    row.name().qualifiedName().replaceAll("^[a-z.]+", "") + row.name().signature(),
                WindowStats::calls));
  }

  private String line() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).as("the next line after %s", startupOutput).isNotNull();
    return line;
  }

  @Override
  public void close() throws IOException {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
    if (client != null) {
      client.close();
    }
  }
}
