package dev.proofload.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's own logic, with a Maven that only copies and a Java that only echoes. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
  @TempDir Path home;

  @BeforeEach
  void checkOut() throws IOException {
    for (String file :
        List.of(
            "proofload",
            "dev",
            "packaging/scripts/jdk.sh",
            "packaging/scripts/builds.sh",
            "packaging/scripts/build-plugin.sh",
            "app/cli/src/main/launcher/bin/proofload")) {
      Files.createDirectories(home.resolve("my clone").resolve(file).getParent());
      Files.copy(Path.of("../..", file), home.resolve("my clone").resolve(file), COPY_ATTRIBUTES);
    }
    for (String file :
        List.of(
            "pom.xml",
            "examples/pom.xml",
            ".mvn/jvm.config",
            "app/cli/pom.xml",
            "app/cli/src/main/code")) {
      write("my clone/" + file, "first");
    }
    write("my clone/protocols/line/src/main/code", "first");
    write(
        "my clone/protocols/line/src/main/resources/META-INF/proofload/plugin.properties",
        "name=tcp\n");
    Files.createSymbolicLink(home.resolve("link"), home.resolve("my clone/proofload"));
    write("jdk/release", "JAVA_VERSION=\"25\"\n");
    write("jdk/bin/javac", "");
    write(
        "jdk/bin/java",
        """
        #!/bin/bash
        for word; do [ "$last" != -cp ] || lib=${word%/*}; last=$word; done
        [[ $* != *.Launch* ]] || exec printf '%s\\n' "$0" -cp "$lib/proofload.jar" Main
        [ "$last" != wait ] || { echo waiting; read -r; }
        echo "$(cat "$lib/code") $*"
        """);
    write(
        "bin/mvn",
        """
        #!/bin/bash
        echo chatter; echo build >>"${0%/*}/builds.log"
        for word; do
          [ "$last" != -pl ] || module=${word%%,*}
          [[ $word != -Dlauncher.lib=* ]] || lib=${word#*=}
          last=$word
        done
        code=$module/src/main/code
        ! grep broken "$code" || exit 1
        if [ "$module" = app/cli ]; then
          mkdir "$lib" && cp "$code" "$lib" && touch "$lib/shared.jar"
        else
          jars=$module/target/quick/plugin
          mkdir -p "$jars" && cp "$code" "$jars/own.jar" && touch "$jars/shared.jar"
        fi
        """);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    assertThat(Files.writeString(home.resolve(name), text).toFile().setExecutable(true)).isTrue();
  }

  private Process launch(String... args) throws IOException {
    return start(home.resolve("link"), args);
  }

  private Process start(Path program, String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(args));
    command.addFirst(program.toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().clear();
    builder.environment().put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().put("PROOFLOAD_JAVA_HOME", home.resolve("jdk").toString());
    return builder.start();
  }

  private static String output(Process process) {
    return String.join("\n", process.inputReader().lines().toList());
  }

  private int builds() throws IOException {
    return Files.readAllLines(home.resolve("bin/builds.log")).size();
  }

  @Test
  void twoAtOnceShareOneBuildAndKeepItsChatterOffStandardOutput() throws IOException {
    for (Process process : List.of(launch("run", "a b"), launch("run", "a b"))) {
      assertThat(output(process)).startsWith("first ").endsWith("Main run a b").hasLineCount(1);
    }
    assertThat(output(launch())).startsWith("first ");
    assertThat(builds()).isOne();
  }

  @Test
  void aChangeIsBuiltWhileARunKeepsItsJars() throws IOException {
    Process running = launch("wait");
    assertThat(running.inputReader().readLine()).isEqualTo("waiting");
    write("my clone/app/cli/src/main/code", "second");
    assertThat(output(launch())).startsWith("second ");
    running.getOutputStream().close();
    assertThat(output(running)).startsWith("first ");
  }

  @Test
  void aPluginIsBuiltLaterFromTheSourcesThatTheCommandWasBuiltFrom() throws Exception {
    String jar = output(launch()).replaceFirst("^first -cp (.*) Main$", "$1");
    Path plugins = Path.of(jar).resolveSibling("plugins");
    assertThat(plugins.resolve("tcp").toFile().list()).containsExactly("plugin.properties");
    write("my clone/protocols/line/src/main/code", "second");
    assertThat(start(plugins.resolve("build"), "tcp").waitFor()).isZero();
    assertThat(plugins.resolve("tcp/jars").toFile().list()).containsExactly("own.jar");
    assertThat(plugins.resolve("tcp/jars/own.jar")).hasContent("first");
  }

  @Test
  void aFailedBuildRunsNothing() throws Exception {
    assertThat(output(launch())).startsWith("first ");
    write("my clone/app/cli/src/main/code", "broken");
    Process process = launch();
    assertThat(output(process)).isEmpty();
    assertThat(process.errorReader().lines()).contains("broken");
    assertThat(process.waitFor()).isEqualTo(2);
  }
}
