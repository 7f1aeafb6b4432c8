package dev.proofload.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Scenario;
import dev.proofload.User;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real launcher and a real Java, where that Java cannot start. */
@EnabledOnOs(OS.LINUX)
class StartTest {
  @TempDir Path home;

  static class Idle implements Scenario {
    @Override
    public void run(User user) {}
  }

  @BeforeEach
  void install() throws IOException {
    Files.copy(
        Path.of("src/main/launcher/bin/proofload"),
        Files.createDirectory(home.resolve("bin")).resolve("proofload"),
        COPY_ATTRIBUTES);
    Files.createSymbolicLink(home.resolve("runtime"), Path.of(System.getProperty("java.home")));
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(joining(" ")));
    Path jar = Files.createDirectory(home.resolve("lib")).resolve("proofload.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }

  /** JUnit warns of a link that leaves its folder. */
  @AfterEach
  void unlink() throws IOException {
    Files.delete(home.resolve("runtime"));
  }

  private CommandOutcome launch(String before, String flags) throws Exception {
    String script =
        "%s; exec bin/proofload run %s --class \"$0\" >out 2>err".formatted(before, flags);
    int status =
        new ProcessBuilder("bash", "-c", script, Idle.class.getName())
            .directory(home.toFile())
            .start()
            .waitFor();
    return new CommandOutcome(
        status, Files.readString(home.resolve("out")), Files.readString(home.resolve("err")));
  }

  /** With {@code --think}, it is the second JVM that cannot start, after the plan has been read. */
  @ParameterizedTest
  @CsvSource({
    "ulimit -n 40, --users 1, ulimit -n",
    "ulimit -f 1048576, --rate 5, File too large",
    "ulimit -f 1048576, --think 1s, File too large",
    "export PROOFLOAD_JAVA_OPTS=-XX:+Misspelt, --users 1, Misspelt",
    "export JAVA_TOOL_OPTIONS=-Xmx1k, --users 1, JAVA_TOOL_OPTIONS",
    "export JDK_JAVA_OPTIONS=-javaagent:absent.jar, --users 1, absent.jar"
  })
  void aJavaThatCannotStartIsNotTheTargetsFailure(String before, String flags, String cause)
      throws Exception {
    CommandOutcome outcome = launch(before, flags + " --duration 1s");

    assertThat(outcome.status()).as(outcome.err()).isEqualTo(3);
    assertThat(outcome.err())
        .startsWith("proofload: Java cannot start")
        .contains(cause)
        .hasLineCount(1);
    assertThat(outcome.out()).isEmpty();
  }

  @Test
  void aLimitThatJavaCanLiveWithIsNoObstacle() throws Exception {
    CommandOutcome outcome =
        launch(
            "ulimit -f 1048576 -n 256; export PROOFLOAD_JAVA_OPTS=-XX:TieredStopAtLevel=1",
            "--users 1 --iterations 1");

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("PASS");
  }
}
