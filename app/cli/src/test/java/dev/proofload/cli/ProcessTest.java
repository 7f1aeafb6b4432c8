package dev.proofload.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process can show: signals, its own streams, and its end. */
@EnabledOnOs(OS.LINUX)
class ProcessTest {
  @TempDir Path folder;
  private Process process;

  static class Chatty implements Scenario {
    static {
      System.out.println("loading");
    }

    @Override
    public void run(User user) {
      user.step("talk", () -> System.out.println("working"));
      user.think(Duration.ofMillis(50));
    }

    @Override
    public void stop(User user) {
      System.out.println("stopped " + user.id());
    }
  }

  static class Spins implements Scenario {
    @Override
    public void run(User user) {
      System.out.println("working");
      while (user.id() == 0) {
        Thread.onSpinWait();
      }
    }
  }

  static class Waits implements Scenario {
    @Override
    public void run(User user) throws InterruptedException {
      Thread.sleep(200);
    }
  }

  static class Quotes implements Scenario {
    @Override
    public void run(User user) {

      throw new IllegalStateException("refused " + System.getenv("DB_PASSWORD"));
    }
  }

  /** Each of its users exits, unless the setting leaves that to the tear-down. */
  static class Exits implements Supplier<Plan> {
    @Override
    public Plan get() {
      return Plan.of("work", () -> user -> exitIn("run", user), Load.iterations(2, 1))
          .teardown(
              user -> {
                System.out.println("torn down");
                exitIn("teardown", user);
              });
    }

    private static void exitIn(String place, User user) {
      if (user.setting("in").equals(place)) {
        System.exit(0);
      }
    }
  }

  static class ExitsAtOnce implements Supplier<Plan> {
    @Override
    public Plan get() {
      System.exit(1);
      throw new AssertionError();
    }
  }

  /** The process is Turkish, for the comma in its numbers and the i without a dot. */
  private void start(Class<?> scenario, String flags, String... wrapper) throws IOException {
    // A shell's background jobs inherit an ignored SIGINT, which env undoes.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT"));
    command.add("DB_PASSWORD=hunter22");
    command.addAll(List.of(wrapper));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-Duser.language=tr", "-Duser.country=TR"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(
        List.of(
            CommandOutcome.args("run --json --out run " + flags, "--class", scenario.getName())));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
  }

  private String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  private void awaitText(String text) throws Exception {
    while (!read("err").contains(text)) {
      assertThat(process.isAlive()).as(read("err")).isTrue();
      Thread.sleep(20);
    }
  }

  private void signal(String name) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  private CommandOutcome outcome() throws Exception {
    return new CommandOutcome(process.waitFor(), read("out"), read("err"));
  }

  @AfterEach
  void end() {
    process.destroyForcibly();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM"})
  void aSignalStopsInOrderAndStandardOutputHoldsOnlyJson(String signal) throws Exception {
    start(Chatty.class, "--users 2 --duration 5m");
    awaitText("working");
    signal(signal);
    CommandOutcome outcome = outcome();
    assertThat(outcome.status()).isEqualTo(130);
    assertThat(outcome.err()).contains("loading", "stopped 0", "stopped 1");
    assertThat(outcome.result().complete()).isFalse();
    assertThat(outcome.out()).isEqualTo(read("run/summary.json"));
    assertThat(read("run/report.html")).contains("The run was interrupted.");
    assertThat(read("run/junit.xml")).contains("<error");
    assertThat(read("run/intervals.jsonl")).contains("\"kind\":\"interrupted\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "teardown"})
  void aCallOfSystemExitMakesTheRunInvalidAndEndsItInOrder(String place) throws Exception {
    start(Exits.class, "--grace 100ms --markdown job.md --set in=" + place);
    CommandOutcome outcome = outcome();

    OutputVerdicts.assertAll(
        Verdict.INVALID, outcome, folder.resolve("run"), folder.resolve("job.md"));
    List<String> source =
        Files.readAllLines(Path.of("src/test/java/dev/proofload/cli/ProcessTest.java"));
    int line = source.stream().map(String::strip).toList().indexOf("System.exit(0);") + 1;
    assertThat(outcome.result().reason()).contains("System.exit", "ProcessTest.java:" + line + ".");
    assertThat(outcome.err()).contains("torn down");
    assertThat(CommandOutcome.of("report", folder.resolve("run")).status()).isEqualTo(3);
  }

  @Test
  void aCallOfSystemExitBeforeTheRunCannotChooseTheStatus() throws Exception {
    start(ExitsAtOnce.class, "--users 1");
    CommandOutcome outcome = outcome();

    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).contains("System.exit was called at ProcessTest.java:");
  }

  @Test
  void aSecretOfTheEnvironmentStaysOutOfErrors() throws Exception {
    start(Quotes.class, "--users 1 --iterations 1 --threads virtual");
    CommandOutcome outcome = outcome();

    assertThat(outcome.result().errors().getFirst().sample()).startsWith("refused ***");
    assertThat(outcome + read("run/intervals.jsonl")).doesNotContain("hunter22");
  }

  @Test
  void aHistoryThatCannotGrowStopsTheRunAndOpensUpToItsLastWholeInterval() throws Exception {
    Programs.require("prlimit");
    start(Waits.class, "--users 1 --duration 5m --threads virtual", "prlimit", "--fsize=1200");

    assertThat(process.waitFor()).isEqualTo(3);
    assertThat(Files.size(folder.resolve("run/intervals.jsonl"))).isEqualTo(1200);
    long whole = read("run/intervals.jsonl").chars().filter(c -> c == '\n').count() - 1;
    Result result = CommandOutcome.of("report --json", folder.resolve("run")).result();
    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isEqualTo((double) whole);
  }

  @Test
  void aSecondCtrlCExitsAtOnce() throws Exception {
    start(Spins.class, "--users 1 --duration 5m --grace 5m");
    awaitText("working");
    signal("INT");
    awaitText("Ctrl-C again");
    signal("INT");
    assertThat(outcome().status()).isEqualTo(130);
    assertThat(folder.resolve("run/summary.json")).doesNotExist();
  }

  @Test
  void theProcessEndsThoughAUserSpins() throws Exception {
    start(Spins.class, "--users 1 --duration 300ms --grace 100ms --threads platform");
    CommandOutcome outcome = outcome();
    assertThat(outcome.status()).isIn(1, 3);
    assertThat(outcome.result().iterations().cut()).isOne();
    assertThat(outcome.err()).contains("ProcessTest.java");
  }

  @Test
  void aKilledRunReportsUpToItsLastWholeInterval() throws Exception {
    start(Chatty.class, "--users 2 --duration 5m");
    awaitText(" of 5:00");
    process.destroyForcibly().waitFor();
    long intervals = read("run/intervals.jsonl").lines().count() - 1;
    Files.writeString(
        folder.resolve("run/intervals.jsonl"), "{\"type\":\"interval\",\"sta", APPEND);

    Result result = CommandOutcome.of("report --json", folder.resolve("run")).result();
    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isEqualTo((double) intervals).isPositive();
    assertThat(read("run/report.html")).contains("killed");
  }
}
