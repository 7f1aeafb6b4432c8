package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.testkit.Programs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example of a user's own plugin, which reaches the command only through --classpath. */
class LinePluginTest {
  private static final Path EXAMPLE = Path.of("../../examples/line").toAbsolutePath().normalize();
  private static final Path PLAN = EXAMPLE.resolve("tickets.yaml");

  @TempDir static Path classes;
  private static Process server;
  private static String address;

  @TempDir Path folder;

  @BeforeAll
  static void compileAndServe() throws IOException {
    var errors = new ByteArrayOutputStream();
    String[] arguments =
        CommandOutcome.args(
            "-proc:none -d",
            classes,
            EXAMPLE.resolve("LineServer.java"),
            EXAMPLE.resolve("plugin/com/example/line/Line.java"),
            EXAMPLE.resolve("plugin/com/example/line/LinePlugin.java"));
    int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    server = new ProcessBuilder(java, "-cp", classes.toString(), "LineServer", "0").start();
    address = server.inputReader().readLine().replace("Listening on ", "");
  }

  @AfterAll
  static void stop() {
    server.destroy();
  }

  private static CommandOutcome withPlugin(String words, Object... rest) {
    String classPath = classes + File.pathSeparator + EXAMPLE.resolve("plugin");
    return CommandOutcome.of(words + " --classpath " + classPath, rest);
  }

  /** Takes a ticket, whose number is the server's own count of NEXT requests. */
  private static long nextTicket() throws IOException {
    int port = Integer.parseInt(address.replaceAll(".*:", ""));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write("NEXT\n".getBytes(UTF_8));
      return new Scanner(socket.getInputStream(), UTF_8).skip("TICKET").nextLong();
    }
  }

  private Result runTwentyIterations(String flags, Object target) throws IOException {
    long before = nextTicket();
    CommandOutcome outcome =
        withPlugin(
            "run --json --users 9 --iterations 5 --users 4" + flags,
            target,
            "--out",
            folder.resolve("run"));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.result().step("NEXT").count()).isEqualTo(20);
    assertThat(nextTicket() - before - 1).isEqualTo(20);
    return outcome.result();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Tickets.java", "tickets.yaml"})
  void theGuidesScenariosCountWhatTheServerCounts(String name) throws IOException {
    Path file = EXAMPLE.resolve(name);
    assertThat(runTwentyIterations(" --set server=" + address, file).step("ECHO").count())
        .isEqualTo(20);
    assertThat(Path.of("../../docs/guides/plugins.md"))
        .content()
        .containsIgnoringWhitespaces(Files.readString(file));
  }

  @Test
  void aUrlIsATarget() throws IOException {
    runTwentyIterations("", "line://" + address + "/NEXT");
    assertThat(withPlugin("try line://" + address + "/OOPS").status()).isOne();
    assertThat(withPlugin("try line://" + address).status()).isEqualTo(ExitCode.BAD_INPUT);
  }

  @Test
  void aTryShowsEachLineWithItsSavedValue() throws IOException {
    long ticket = nextTicket() + 1;
    assertThat(withPlugin("try --set server=" + address, PLAN).out())
        .contains("> NEXT", "< TICKET " + ticket, "> ECHO serving " + ticket, "PASS");
  }

  @Test
  void aFailedCheckFailsItsStep() throws IOException {
    String text =
        "line_server: %s\nsteps: [{line: PING, expect: {contains: PANG}}]".formatted(address);
    Path plan = Files.writeString(folder.resolve("plan.yaml"), text);
    CommandOutcome outcome = withPlugin("try --json", plan);
    assertThat(outcome.status()).isOne();
    assertThat(outcome.result().errors())
        .map(error -> error.step() + ": " + error.kind())
        .containsExactly("PING: unexpected body");
  }

  @Test
  void mistakesAreRefusedBeforeTheLoad() {
    assertThat(withPlugin("try --set server=nowhere", PLAN).err())
        .contains("tickets.yaml:1", "HOST:PORT");
    assertThat(CommandOutcome.of("try --set server=" + address, PLAN).status())
        .as("without the plugin")
        .isEqualTo(ExitCode.BAD_INPUT);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void thePluginIsSentToNodes() throws Exception {
    assertThat(CommandOutcome.of("node init", folder.resolve("keys")).status()).isZero();
    int port = Programs.freePorts(4);
    String first = "127.0.0.1:" + port;
    String second = "127.0.0.1:" + (port + 2);
    String both = first + "," + second;
    String node = "node --keys keys --work work --join " + both + " --listen ";
    try (CommandProcess one = CommandProcess.start(folder, List.of(), node + first);
        CommandProcess two = CommandProcess.start(folder, List.of(), node + second)) {
      one.await("with 1 other node");
      two.await("with 1 other node");
      String flags = " --set server=%s --keys %s/keys --nodes %s".formatted(address, folder, both);

      assertThat(runTwentyIterations(flags, PLAN).generator().nodes())
          .map(each -> each.steps())
          .containsExactly(20L, 20L);
    }
  }
}
