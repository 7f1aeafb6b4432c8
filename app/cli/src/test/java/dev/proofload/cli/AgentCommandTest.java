package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.Till;
import dev.proofload.metrics.MethodName;
import dev.proofload.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/guides/methods.md, against a JVM of the test's own. */
class AgentCommandTest {
  @TempDir Path folder;
  private Path classes;
  private Process process;

  @BeforeEach
  void findJar() throws Exception {
    classes = Path.of(Till.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path target = Path.of("").toAbsolutePath().relativize(classes.getParent());
    System.setProperty(
        "proofload.agent", Path.of("../../observe/agent").resolve(target) + "/proofload-agent.jar");
  }

  @AfterEach
  void stop() {
    System.clearProperty("proofload.agent");
    if (process != null) {
      process.destroyForcibly();
    }
  }

  @Test
  void attachRunReportAndSwitch() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    process =
        new ProcessBuilder(java, "-Xmx64m", "-cp", classes.toString(), "com.acme.Till").start();
    String url = "http://127.0.0.1:" + process.inputReader(UTF_8).readLine() + "/";
    int port = Programs.freePort();
    String agent = "localhost:" + port;
    assertThat(Path.of(CommandOutcome.of("agent path").out().strip())).isRegularFile();
    assertThat(
            CommandOutcome.of("agent attach", process.pid(), "include=com.acme,port=" + port).out())
        .contains("--probe agent://127.0.0.1:" + port);

    Path out = folder.resolve("run");
    CommandOutcome run =
        CommandOutcome.of(
            "run --users 2 --iterations 25 --warmup 0 --json --out",
            out,
            url,
            "--probe",
            "agent://" + agent);
    assertThat(run.result().methods())
        .extracting(method -> MethodName.of(method) + " " + method.count())
        .containsExactlyInAnyOrder("com.acme.Till.pay 50", "com.acme.Till.check 100");
    assertThat(run.err()).containsPattern("Count +Mean +Min +Max +Delta").contains("Till.check");
    assertThat(Files.readString(out.resolve("report.html"))).contains("com.acme.Till", "Delta");
    assertThat(Files.readString(out.resolve("intervals.jsonl"))).doesNotContain("card-4111");
    assertThat(CommandOutcome.of("report --json", out).result().methods())
        .isEqualTo(run.result().methods());

    assertThat(CommandOutcome.of("agent off", agent, "*.Till.check").out()).contains("on for 2");
    assertThat(CommandOutcome.of("agent off", agent).out())
        .containsPattern("com.acme.Till +3 +off");
    assertThat(CommandOutcome.of("agent on", agent, "com.acme").status()).isZero();
    assertThat(CommandOutcome.of("agent status", agent).out()).containsPattern("Till +3 +on\n");
    CommandOutcome typo = CommandOutcome.of("agent off", agent, "Till");
    assertThat(typo.status()).isEqualTo(2);
    assertThat(typo.err()).contains("Did you mean 'com.acme.Till'?");
  }

  @Test
  void aProcessThatIsNoJvmIsLeftAlone() throws Exception {
    process = new ProcessBuilder(Programs.require("sleep").toString(), "100").start();
    CommandOutcome refused = CommandOutcome.of("agent attach", process.pid());
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("is not a JVM");
    assertThat(process.isAlive()).isTrue();
    assertThat(CommandOutcome.of("agent attach", process.pid(), "prot=1").err()).contains("'prot'");
  }
}
