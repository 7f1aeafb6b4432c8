package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  @TempDir Path folder;

  static class UserTwoFails implements Scenario {
    @Override
    public void run(User user) {
      user.step(
          user.setting("step", "pay"),
          () -> {
            if (user.id() == 2) {
              throw new Failure("declined", "the bank said \033[2J\033]0;owned\007 no");
            }
          });
    }
  }

  static class CountsItsInputs implements Supplier<Plan> {
    @Override
    public Plan get() {
      Scenario scenario =
          user -> {
            user.count(user.setting("colour"));
            user.count(user.feed("rows").get("size"));
            user.count(Thread.currentThread().isVirtual() ? "virtual" : "platform");
          };
      return Plan.of(() -> scenario, Load.rate(1, Duration.ofHours(1))).set("colour", "red");
    }
  }

  static class ReadsAResource implements Scenario {
    @Override
    public void run(User user) {
      user.count(
          "found", Thread.currentThread().getContextClassLoader().resources("mine.txt").count());
    }
  }

  static class CannotStart implements Scenario {
    @Override
    public void start(User user) {
      throw new IllegalStateException("no licence");
    }

    @Override
    public void run(User user) {}
  }

  private CommandOutcome run(Class<?> type, String flags, Object... rest) {
    return CommandOutcome.of(
        "run --class %s --out %s %s".formatted(type.getName(), folder.resolve("run"), flags), rest);
  }

  @Test
  void theSummaryLeadsWithTheVerdictAndNamesTheFailingUser() {
    CommandOutcome outcome = run(UserTwoFails.class, "--users 4 --iterations 5 --show-users");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out().strip())
        .startsWith("FAIL  'errors < 1%' broke")
        .containsPattern("pay +20 +5 ")
        .contains("20 iterations in", "15 ok", "5 × declined in pay", "user 2: the bank said")
        .containsPattern("2 +UserTwoFails +\\w+ +5 .*declined")
        .endsWith("report.html");
  }

  @Test
  void aRunAndItsReportAreExported() {
    Path summary = folder.resolve("ci/summary.md");
    run(UserTwoFails.class, "--users 4 --iterations 5 --markdown", summary);
    assertThat(summary).content().contains("**FAIL**", "| pay | 20 | 5 |");

    Path again = folder.resolve("again.md");
    Path steps = folder.resolve("steps.csv");
    Path seconds = folder.resolve("seconds.csv");
    Path log = folder.resolve("latency.hlog");
    CommandOutcome outcome =
        CommandOutcome.of(
            "report",
            folder.resolve("run"),
            "--markdown",
            again,
            "--csv",
            steps,
            "--csv-seconds",
            seconds,
            "--hlog",
            log);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(again).hasSameBinaryContentAs(summary);
    assertThat(steps).content().contains("all,step,pay,20,5,");
    assertThat(seconds).content().contains(",1,,step,pay,");
    assertThat(log).content().contains("Tag=pay,");
  }

  @Test
  void aSummaryThatCannotBeWrittenIsRefusedBeforeAnyLoad() {
    CommandOutcome outcome = run(UserTwoFails.class, "--iterations 1 --markdown", folder);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("is a folder");
    CommandOutcome several =
        CommandOutcome.of("demo dialer --out", folder, "--markdown", folder.resolve("a.md"));
    assertThat(several.status()).isEqualTo(2);
    assertThat(several.err()).contains("--markdown is for one run");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void hostileTextCannotCommandTheTerminal() {
    CommandOutcome outcome =
        run(
            UserTwoFails.class,
            "--users 3 --iterations 1 --show-users --set",
            "step=\033[31m\rpay");
    assertThat(outcome.out()).contains("owned");
    assertThat(outcome.out() + outcome.err()).doesNotContain("\033", "\007", "\r");
  }

  @Test
  void flagsOverrideASuppliedPlan() throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "size\nsmall\nlarge\n");
    CommandOutcome outcome =
        run(
            CountsItsInputs.class,
            "--users 2 --iterations 3 --repeat 2 --set colour=blue --threads platform --seed 42"
                + " --label release=1.2 --json --feed",
            "rows=" + rows + ":per-user");
    assertThat(outcome.result().phases()).hasSize(2);
    assertThat(outcome.result().counters())
        .isEqualTo(Map.of("blue", 12L, "small", 6L, "large", 6L, "platform", 12L));
    assertThat(folder.resolve("run/run.json")).content().contains(": 42,", "\"release\" : \"1.2\"");
  }

  @Test
  void usersSeeTheClassPath() throws IOException {
    Files.writeString(folder.resolve("mine.txt"), "");
    Result result =
        run(ReadsAResource.class, "--users 1 --iterations 1 --json -cp", folder).result();
    assertThat(result.counters()).containsEntry("found", 1L);
  }

  @Test
  void aRunThatCannotStartIsInvalid() {
    CommandOutcome outcome = run(CannotStart.class, "--users 1");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.out()).contains("INVALID", "no licence");
  }

  @Test
  void aBrokenAbortRuleEndsTheRun() {
    CommandOutcome outcome =
        run(
            UserTwoFails.class,
            "--users 3 --think 20ms --duration 1h --json --abort-unless",
            "errors < 5% over 1s");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.result().complete()).isFalse();
  }

  @Test
  void reportRebuildsTheSameFilesAndExitsWithTheVerdict() throws IOException {
    CommandOutcome first = run(UserTwoFails.class, "--users 3 --iterations 2000 --json");
    Path run = folder.resolve("run");
    assertThat(run.resolve("summary.json")).hasContent(first.out());
    List<String> derived = List.of("summary.json", "junit.xml", "report.html");
    for (String name : derived) {
      Files.move(run.resolve(name), folder.resolve(name));
    }
    assertThat(CommandOutcome.of("report", run).status()).isEqualTo(1);
    derived.forEach(
        name -> assertThat(run.resolve(name)).hasSameBinaryContentAs(folder.resolve(name)));
  }
}
