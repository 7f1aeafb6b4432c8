package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.probes.ProcessGauges;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Soaks with real processes and threads. */
@EnabledOnOs(OS.LINUX)
class SoakCommandTest {
  /** It and its children ignore SIGTERM. One leaves the session, and one drops its environment. */
  private static final String STUBBORN =
      """
      trap '' TERM
      echo "time $PROOFLOAD_SECONDS with $1"
      (setsid sh -c 'echo $$ >> pids; exec sleep 100' &)
      (env -i /bin/sh -c 'echo $$ >> pids; exec /bin/sleep 100' &)
      echo $$ >> pids
      exec sleep 100
      """;

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path stubbornPlan(String soak) throws IOException {
    write("stubborn.sh", STUBBORN);
    return write(
        "plan.yaml",
        "soak: %s\nmodules:\n  =stubborn: {command: [sh, stubborn.sh, \"${token}\"], until_stopped: true}\n"
            .formatted(soak));
  }

  private List<ProcessHandle> leftBehind() throws IOException {
    return Files.readAllLines(folder.resolve("pids")).stream()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(ProcessGauges::isRunning)
        .toList();
  }

  private JsonNode soak(String flags, Object target) {
    CommandOutcome outcome =
        CommandOutcome.of("soak --json " + flags, target, "--out", folder.resolve("run"));
    assertThat(outcome.out()).as(outcome.err()).isNotEmpty();
    JsonNode json = Json.MAPPER.readTree(outcome.out());
    assertThat(outcome.status()).isEqualTo(json.get("findings").isEmpty() ? 0 : 1);
    return json;
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }

  @Test
  void aCommandThatIgnoresSigtermIsNamedAndLeavesNothingAndTheReportRebuilds() throws IOException {
    Path plan =
        stubbornPlan("{duration: 1500ms, module_time: 2s, concurrent: 1, hang_after: 500ms}");
    JsonNode json = soak("--set token=hunter2", plan);

    assertThat(json.at("/findings/0/kind").asString()).isEqualTo("hang");
    assertThat(json.at("/findings/0/module").asString()).isEqualTo("=stubborn");
    assertThat(json.at("/hangs/0/stacks").asString()).contains("sleep 100", "with ***");
    assertThat(Files.readAllLines(folder.resolve("pids"))).hasSize(3);
    assertThat(leftBehind()).isEmpty();

    Path run = folder.resolve("run");
    assertThat(run.resolve("history.csv")).content().contains("memory_mb").doesNotContain(",=");
    assertThat(run.resolve("intervals.jsonl")).content().doesNotContain("hunter2");
    List<String> derived = List.of("summary.json", "report.html", "junit.xml", "history.csv");
    List<String> live = new ArrayList<>();
    for (String file : derived) {
      live.add(Files.readString(run.resolve(file)));
      Files.delete(run.resolve(file));
    }
    assertThat(CommandOutcome.of("report", run).status()).isOne();
    derived.forEach(
        file -> assertThat(run.resolve(file)).hasContent(live.get(derived.indexOf(file))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSoakThatIsKilledOrStoppedLeavesAReportAndNoProcess(boolean kill) throws Exception {
    Path plan = stubbornPlan("{concurrent: 1, report_every: 1s}");
    Path run = folder.resolve("run");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.addAll(
        List.of(
            CommandOutcome.args(
                Main.class.getName() + " soak --set token=abc", plan, "--out", run)));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      await(
          () ->
              !process.isAlive()
                  || (Files.exists(run.resolve("report.html")) && leftBehind().size() == 3));
      assertThat(kill ? process.toHandle().destroyForcibly() : process.toHandle().destroy())
          .isTrue();
      assertThat(process.waitFor()).isEqualTo(kill ? 137 : 130);
      await(() -> leftBehind().isEmpty());
    } finally {
      process.destroyForcibly();
    }

    assertThat(run.resolve("report.html"))
        .content()
        .contains("Launch parameters")
        .endsWith("</html>\n");
    assertThat(CommandOutcome.of("report --json", run).result().complete()).isFalse();
  }

  @Test
  void aCommandPassesWarnsAndFails() throws IOException {
    Path plan =
        write(
            "plan.yaml",
            """
            soak: {duration: 2s, module_time: 2s, concurrent: 6}
            seed: 1
            modules:
              patient: {command: [sleep, "100"], until_stopped: true}
              broken: {command: [sh, -c, "trap '' TERM; echo 'Warning: low'; echo disk full; exit 3"]}
            """);
    JsonNode json = soak("--hang-after 1m", plan);

    assertThat(json.at("/modules/0/failed").asLong()).isZero();
    assertThat(json.at("/modules/1/warnings").asLong()).isPositive();
    assertThat(json.get("findings")).hasSize(1);
    assertThat(json.at("/findings/0/sentence").asString()).contains("'broken' failed", "exit 3");
    assertThat(json.at("/errors/0/sample").asString()).isEqualTo("disk full");
  }

  @Test
  void aCommandThatNeverEndsIsAHangUnlessItSaysSo() throws IOException {
    String module = "mod_name=sleep\ncmd_line=1000\n";
    JsonNode json =
        soak("--duration 300ms --concurrent 1 --hang-after 500ms", write("oemstress.ini", module));

    assertThat(json.at("/findings/0/kind").asString()).isEqualTo("hang");
    assertThat(json.at("/findings/0/sentence").asString()).contains("until_stopped");
    assertThat(json.at("/modules/0/passed").asLong()).isZero();

    Path declared = write("declared.ini", module + "until_stopped=true\n");
    CommandOutcome outcome =
        CommandOutcome.of(
            "soak --duration 300ms --concurrent 1", declared, "--out", folder.resolve("b"));
    assertThat(outcome.status()).as(outcome.err()).isZero();
  }

  @Test
  void aCommandMayFinishLateAndEveryBrokenRuleIsShown() throws IOException {
    Path plan =
        write(
            "plan.yaml",
            """
            soak: {duration: 200ms, concurrent: 1}
            modules:
              late: {command: [sh, -c, "sleep 0.6; touch finished"]}
            """);
    Path run = folder.resolve("run");
    CommandOutcome outcome =
        CommandOutcome.of("soak --require p50<1ms --require max<2ms", plan, "--out", run);

    assertThat(folder.resolve("finished")).as(outcome.err()).exists();
    assertThat(outcome.status()).isOne();
    assertThat(outcome.out() + outcome.err())
        .containsPattern("p50 ?< ?1ms")
        .containsPattern("max ?< ?2ms");
    assertThat(run.resolve("report.html"))
        .content()
        .containsPattern("p50 ?&lt; ?1ms")
        .containsPattern("max ?&lt; ?2ms");
  }

  @Test
  void aRealDeadlockIsNamedWithBothThreads() throws IOException {
    write(
        "Locks.java",
        """
        public class Locks implements dev.proofload.Scenario {
          final java.util.concurrent.Phaser both = new java.util.concurrent.Phaser(2);
          void lock(Object a, Object b) { synchronized (a) { both.arriveAndAwaitAdvance(); synchronized (b) {} } }
          public void run(dev.proofload.User user) {
            Object a = new Object(), b = new Object();
            Thread.ofPlatform().daemon().name("other").start(() -> lock(b, a));
            lock(a, b);
          }
        }
        """);
    JsonNode json =
        soak(
            "--duration 200ms --concurrent 1 --hang-after 1500ms",
            write("oemstress.ini", "mod_name=Locks.java\n\nmod_name=old.dll\n"));

    assertThat(json.at("/findings/0/sentence").asString()).contains("deadlock at Locks.java:3");
    assertThat(json.at("/hangs/0/stacks").asString()).contains("\"other\" BLOCKED");
    assertThat(json.at("/modules/1/skipped").asString()).contains(".dll is not supported");
  }

  @Test
  void theExampleModulesPass() {
    CommandOutcome outcome = CommandOutcome.of("try ../../examples/soak/soak.yaml");

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out() + outcome.err()).contains("ok: files", "ok: memory", "ok: threads");
  }

  @Test
  void theManualNamesEachFlagOfItsOwn() throws IOException {
    String run = CommandOutcome.of("run --help").out();
    var flags = Pattern.compile("--[a-z][\\w-]+").matcher(CommandOutcome.of("soak --help").out());

    assertThat(Files.readString(Path.of("../../docs/guides/soak.md")))
        .contains(flags.results().map(flag -> flag.group()).filter(f -> !run.contains(f)).toList());
  }
}
