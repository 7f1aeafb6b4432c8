package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.runner.CliRunner;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Full disks, closed pipes and other runs. */
class HardPlacesTest {
  private static final String ONCE = "run --users 1 --iterations 1 --class ";

  @TempDir Path folder;

  static class Idle implements Scenario {
    @Override
    public void run(User user) {}
  }

  /** Leaves no room for the report, which is written through a draft. */
  static class FillsTheDisk implements Scenario {
    @Override
    public void run(User user) throws IOException {
      Files.createSymbolicLink(
          Path.of(user.setting("run"), ".report.html.draft"), Path.of("/dev/full"));
    }
  }

  @ParameterizedTest
  @CsvSource({"max<1h, 3", "max>1h, 1"})
  @EnabledOnOs(OS.LINUX)
  void aDiskThatFillsCostsNeitherTheAnswerNorAFailure(String rule, int status) throws IOException {
    Path run = folder.resolve("my runs/a b");

    CommandOutcome outcome =
        CommandOutcome.of(
            ONCE + FillsTheDisk.class.getName() + " --json --require " + rule + " --out",
            run,
            "--set",
            "run=" + run);

    assertThat(outcome.status()).isEqualTo(status);
    assertThat(outcome.result().iterations().ok()).isOne();
    assertThat(outcome.err()).contains("Cannot write", "proofload report " + run);
    try (Stream<Path> files = Files.list(run)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".draft"));
    }
    assertThat(CommandOutcome.of("report", run).out()).contains("Report: " + run);
  }

  @ParameterizedTest
  @CsvSource({"Broken pipe, 0, false", "No space left on device, 3, true"})
  void aReaderMayLeaveButOutputThatIsLostIsNoPass(String cause, int status, boolean told) {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    var err = new ByteArrayOutputStream();
    Terminal console =
        new Terminal(broken, TerminalCapabilities.PLAIN, err, TerminalCapabilities.PLAIN);

    int actual =
        new RootCommand(console, new Interrupts(() -> {}))
            .execute(CommandOutcome.args(ONCE + Idle.class.getName() + " --json --out", folder));

    assertThat(actual).isEqualTo(status);
    assertThat(err.toString(UTF_8).contains(cause)).isEqualTo(told);
    assertThat(folder.resolve("report.html")).exists();
  }

  @Test
  void runsThatStartTogetherEachGetAFolder() throws IOException {
    var sink = OutputStream.nullOutputStream();
    Terminal console =
        new Terminal(sink, TerminalCapabilities.PLAIN, sink, TerminalCapabilities.PLAIN);
    List<CompletableFuture<Integer>> runs =
        Stream.generate(() -> new CliRunner(console, new Interrupts(() -> {}), folder, List.of()))
            .limit(4)
            .map(
                runner ->
                    CompletableFuture.supplyAsync(
                        () ->
                            new RootCommand(runner)
                                .execute(CommandOutcome.args(ONCE + Idle.class.getName())),
                        Thread.ofPlatform()::start))
            .toList();

    assertThat(runs).map(CompletableFuture::join).containsOnly(0);
    try (Stream<Path> kept = Files.list(folder.resolve("proofload-runs"))) {
      assertThat(kept).hasSize(4).allMatch(run -> Files.exists(run.resolve("report.html")));
    }
  }
}
