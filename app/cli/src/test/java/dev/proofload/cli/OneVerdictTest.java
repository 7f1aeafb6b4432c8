package dev.proofload.cli;

import static dev.proofload.Verdict.FAIL;
import static dev.proofload.Verdict.INVALID;
import static dev.proofload.Verdict.PASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import dev.proofload.store.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a run ends, all of its outputs give one verdict, and give it again when rebuilt. */
class OneVerdictTest {
  private static final String LENIENT = " --floor 1h --tolerance 100%";

  @TempDir Path folder;
  private Path run;
  private Path markdown;

  static class Healthy implements Scenario {
    @Override
    public void run(User user) {
      user.think(Duration.ofMillis(1));
    }
  }

  static class Broken implements Scenario {
    @Override
    public void run(User user) {
      user.think(Duration.ofMillis(1));
      throw new Failure("HTTP 500", "broken");
    }
  }

  @BeforeEach
  void namePlaces() {
    run = folder.resolve("run");
    markdown = folder.resolve("job.md");
  }

  private CommandOutcome execute(String words, Class<?> scenario) {
    return CommandOutcome.of(
        words + " --json --class " + scenario.getName() + " --out", run, "--markdown", markdown);
  }

  private void assertLiveAndRebuilt(Verdict verdict, CommandOutcome live) throws Exception {
    OutputVerdicts.assertAll(verdict, live, run, markdown);
    assertThat(run.resolve("summary.json")).content().isEqualTo(live.out());
    assertThat(assertRebuilt(verdict).out()).isEqualTo(live.out());
  }

  private CommandOutcome assertRebuilt(Verdict verdict) throws Exception {
    for (String name : List.of("summary.json", "report.html", "junit.xml")) {
      Files.deleteIfExists(run.resolve(name));
    }
    Files.deleteIfExists(markdown);
    CommandOutcome rebuilt = CommandOutcome.of("report --json", run, "--markdown", markdown);
    OutputVerdicts.assertAll(verdict, rebuilt, run, markdown);
    try (var ui = new BackgroundCommand("ui", folder)) {
      assertThat(ConsoleClient.of(ui).json("/folder").get("runs").valueStream())
          .filteredOn(line -> line.get("name").asString().equals("run"))
          .map(line -> line.get("verdict").asString())
          .containsExactly(verdict.toString());
    }
    return rebuilt;
  }

  private void cutOffTheEnd() throws IOException {
    List<String> lines = Files.readAllLines(run.resolve("intervals.jsonl"));
    Files.write(run.resolve("intervals.jsonl"), lines.subList(0, lines.size() - 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --users 1 --iterations 5                                 | PASS
          run --users 1 --iterations 5                                 | FAIL
          run --users 1 --iterations 5 --repeat 2                      | PASS
          run --users 1 --iterations 5 --repeat 2                      | FAIL
          sweep --users 1,2,3,4 --iterations 5                         | PASS
          sweep --users 1,2,3,4 --iterations 5                         | FAIL
          capacity --rate 20 --max-rate 20 --duration 250ms --warmup 0 | PASS
          """)
  void eachKindOfRunAgreesWithItselfAndCannotPassOnceKilled(String words, Verdict verdict)
      throws Exception {
    assertLiveAndRebuilt(verdict, execute(words, verdict == PASS ? Healthy.class : Broken.class));

    cutOffTheEnd();

    CommandOutcome killed = assertRebuilt(verdict == PASS ? INVALID : FAIL);
    assertThat(killed.result().reason()).contains("killed");
    assertThat(killed.result().phases().getLast().passed()).isFalse();
  }

  /** So short a soak may or may not have the evidence for a pass. */
  @Test
  void aSoakAgreesWithItselfAndCannotPassOnceKilled() throws Exception {
    CommandOutcome soak = execute("soak --users 1 --duration 1s", Healthy.class);
    assertLiveAndRebuilt(soak.result().verdict(), soak);

    cutOffTheEnd();

    assertRebuilt(INVALID);
  }

  @ParameterizedTest
  @CsvSource({"p99<1s, PASS", "p99<1ms, FAIL"})
  void importedResultsAgree(String rule, Verdict verdict) throws Exception {
    Path log =
        Files.writeString(
            folder.resolve("log.jtl"),
            "timeStamp,elapsed,label,success\n1700000000000,20,a,true\n1700000001000,30,a,true\n");

    CommandOutcome imported =
        CommandOutcome.of("import jtl --json --require " + rule, log, "--out", run);

    assertThat(OutputVerdicts.verdicts(imported, run, markdown).values())
        .hasSize(6)
        .containsOnly(verdict.toString());
    assertRebuilt(verdict);
  }

  /** The reference has one user, who misses one call in 100. */
  private CommandOutcome gated(int users, int every, String rule) {
    String words = "run --iterations 200 --require missed/calls<" + rule;
    Path reference = folder.resolve("reference");
    CommandOutcome.of(
        words + " --users 1 --set every=100 --class " + CompareTest.Calls.class.getName(),
        "--out",
        reference);
    return execute(
        words
            + LENIENT
            + " --users %s --set every=%s --against %s".formatted(users, every, reference),
        CompareTest.Calls.class);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, 90%, FAIL, says slower",
    "2, 100, 90%, INVALID, says inconclusive",
    "2, 2, 10%, FAIL, missed/calls<10%"
  })
  void aComparisonCountsInTheVerdict(
      int users, int every, String rule, Verdict verdict, String reason) throws Exception {
    CommandOutcome outcome = gated(users, every, rule);

    assertThat(outcome.result().reason()).contains(reason);
    assertLiveAndRebuilt(verdict, outcome);
  }

  /** Two real runs differ by chance, so the comparison's verdict is planted. */
  @ParameterizedTest
  @ValueSource(strings = {"same", "faster"})
  void aRunThatIsNoSlowerKeepsItsPass(String shift) throws Exception {
    gated(1, 100, "90%");
    Files.writeString(
        run.resolve("comparison.json"),
        Json.pretty(Map.of("verdict", shift, "reason", "Planted.")));

    assertThat(assertRebuilt(PASS).result().reason()).endsWith(shift + ": Planted.");
  }

  @Test
  void aRunThatLacksItsComparisonIsNoPass() throws Exception {
    gated(1, 2, "90%");
    Files.delete(run.resolve("comparison.json"));

    assertThat(assertRebuilt(INVALID).result().reason()).contains("comparison", "missing");
  }

  @Test
  void anInterruptedRunThatWasPassingIsInvalidEverywhere() throws Exception {
    String words = "run --ui --json --users 1 --duration 1h --class " + Healthy.class.getName();
    var command = new BackgroundCommand(words, "--out", run, "--markdown", markdown);
    ConsoleClient page = ConsoleClient.of(command);
    page.stateOnce(state -> state.at("/run/so_far/iterations").asString("").matches("[1-9].*"));
    command.close();

    Map<String, String> said = OutputVerdicts.verdicts(command.outcome(), run, markdown);
    assertThat(said.remove("status")).isEqualTo("130");
    assertThat(said.values()).hasSize(6).containsOnly("invalid");
    assertRebuilt(INVALID);
  }

  @Test
  void aRunThatIsStoppedFromTheConsoleIsInvalidThereToo() throws Exception {
    String words = "run --ui --users 1 --duration 1h --class " + Healthy.class.getName();
    try (var command = new BackgroundCommand(words, "--out", run)) {
      ConsoleClient page = ConsoleClient.of(command);
      page.stateOnce(state -> state.at("/run/so_far/iterations").asString("").matches("[1-9].*"));
      page.post("/stop");

      assertThat(page.settled().at("/run/ending/verdict").asString()).isEqualTo("invalid");
      assertThat(command.outcome().status()).isEqualTo(3);
    }
  }

  /** A folder in the way of its draft keeps one file from ever being written. */
  static class BlocksAFile implements Scenario {
    @Override
    public void run(User user) throws IOException {
      Files.createDirectories(Path.of(user.setting("draft"), "in the way"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "summary.json, max<1h, INVALID",
    "junit.xml, max<1h, INVALID",
    "report.html, max<1h, INVALID",
    "report.html, max>1h, FAIL"
  })
  void aFileThatCannotBeWrittenLeavesNoPassInTheOthers(String file, String rule, Verdict verdict)
      throws IOException {
    CommandOutcome outcome =
        execute(
            "run --users 1 --iterations 1 --require %s --set draft=%s"
                .formatted(rule, run.resolve("." + file + ".draft")),
            BlocksAFile.class);

    Map<String, String> said = OutputVerdicts.verdicts(outcome, run, markdown);
    assertThat(said).containsKey("job.md").doesNotContainKey(file);
    assertThat(said.values()).containsOnly(verdict.toString());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void markdownOnAFullDiskLeavesNoPassInTheFolder() throws IOException {
    markdown = Path.of("/dev/full");

    CommandOutcome outcome = execute("run --users 1 --iterations 1", Healthy.class);

    assertThat(OutputVerdicts.verdicts(outcome, run, markdown).values())
        .hasSize(6)
        .containsOnly("invalid");
  }

  @Test
  void lostStandardOutputLeavesNoPassInTheFolder() throws IOException {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    var console =
        new Terminal(
            full,
            TerminalCapabilities.PLAIN,
            OutputStream.nullOutputStream(),
            TerminalCapabilities.PLAIN);
    String words = "run --users 1 --iterations 1 --class " + Healthy.class.getName();

    int status =
        new RootCommand(console, new Interrupts(() -> {}))
            .execute(CommandOutcome.args(words, "--out", run));

    assertThat(status).isEqualTo(3);
    for (String file : List.of("summary.json", "report.html", "junit.xml")) {
      assertThat(OutputVerdicts.in(run.resolve(file))).as(file).isEqualTo("invalid");
    }
  }
}
