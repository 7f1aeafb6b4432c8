package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Releases differ by a counter here, and times get a tolerance that no busy machine can break. */
public class CompareTest {
  private static final String STEP = "=1+1 </script>|\u001b[2J";
  private static final String LENIENT = " --floor 1h --tolerance 100% ";

  @TempDir static Path runs = Path.of("");

  /** Misses one call in so many. */
  public static class Calls implements Scenario {
    @Override
    public void run(User user) {
      user.step(STEP, () -> user.count("calls"));
      user.count("missed", user.iteration() % Long.parseLong(user.setting("every")) == 0 ? 1 : 0);
    }
  }

  private static void keep(Path folder, String release, int users, int every, int repeat) {
    Plan.of(Calls::new, Load.iterations(users, 200))
        .set("every", "" + every)
        .label("release", release)
        .require("missed / calls < 90%")
        .using(PhaseDirector.repeat(repeat))
        .run(folder);
  }

  @BeforeAll
  static void keepReleases() {
    keep(runs.resolve("a"), "1.0", 1, 100, 1);
    keep(runs.resolve("b"), "1.1", 1, 2, 3);
    keep(runs.resolve("c"), "1.2", 2, 2, 1);
  }

  private static CommandOutcome compare(String flags, Object... rest) {
    return CommandOutcome.of(("compare" + LENIENT + flags).strip(), rest);
  }

  @Test
  void theVerdictIsTheExitStatusAndTheJson() {
    CommandOutcome slower = compare("--json", runs.resolve("a"), runs.resolve("b"));
    JsonNode json = Json.MAPPER.readTree(slower.out());

    assertThat(slower.status()).as(slower.err()).isEqualTo(1);
    assertThat(json.get("verdict").asString()).isEqualTo("slower");
    assertThat(json.at("/candidate/runs").asInt()).isEqualTo(3);
    assertThat(json.at("/ratios/0/candidate").asDouble()).isEqualTo(0.5);
    assertThat(json.at("/steps/0/verdict").asString()).isEqualTo("same");
    assertThat(json.get("methods").isArray()).isTrue();
    assertThat(compare("", runs.resolve("a"), runs.resolve("a")).status()).isZero();
    CommandOutcome unlike = compare("", runs.resolve("b"), runs.resolve("c"));
    assertThat(unlike.status()).isEqualTo(3);
    assertThat(unlike.out()).contains("INCONCLUSIVE  The loads differ");
    assertThat(compare("", runs, runs.resolve("c")).out()).contains("several releases (1.0, 1.1)");
  }

  @Test
  void namesStayTextInEachForm(@TempDir Path out) {
    CommandOutcome outcome = compare("--out", out, runs.resolve("a"), runs.resolve("b"));

    assertThat(outcome.out()).contains("SLOWER", "=1+1").doesNotContain("\u001b");
    assertThat(out.resolve("comparison.html")).content().contains("=1+1 &lt;/script&gt;");
    assertThat(out.resolve("comparison.csv"))
        .content()
        .contains("step,,'=1+1", "share,slower,0.01,0.5,49,");
    assertThat(out.resolve("comparison.md"))
        .content()
        .contains("\\</script\\>\\|")
        .isEqualTo(compare("--format markdown", runs.resolve("a"), runs.resolve("b")).out());
  }

  @Test
  void aRunIsGatedAgainstTheMarkedReference(@TempDir Path shelf) {
    keep(shelf.resolve("good"), "1.0", 1, 100, 1);
    keep(shelf.resolve("bad"), "1.1", 1, 2, 1);
    assertThat(CommandOutcome.of("reference", shelf.resolve("good")).status()).isZero();

    CommandOutcome gated =
        CommandOutcome.of(
            "run" + LENIENT + "--users 1 --iterations 200 --set every=2 --json --class",
            Calls.class.getName(),
            "--against",
            shelf,
            "--out",
            shelf.resolve("new"),
            "--markdown",
            shelf.resolve("ci.md"));

    assertThat(shelf.resolve("ci.md")).content().containsSubsequence("**FAIL**", "**SLOWER**");
    JsonNode json = Json.MAPPER.readTree(gated.out());
    assertThat(gated.status()).as(gated.err()).isEqualTo(1);
    assertThat(json.get("verdict").asString()).isEqualTo("fail");
    assertThat(json.at("/comparison/reference/name").asString()).isEqualTo("1.0");
    assertThat(json.at("/comparison/verdict").asString()).isEqualTo("slower");
    assertThat(shelf.resolve("new/comparison.html")).exists();
    Path junit = shelf.resolve("new/junit.xml");
    String[] failure = {"failures=\"2\"", "name=\"comparison\"", "<failure", "slower: "};
    assertThat(junit).content().containsSubsequence(failure);
    CommandOutcome.of("report", shelf.resolve("new"));
    assertThat(junit).content().containsSubsequence(failure);
  }

  @Test
  void aKilledRunIsNoReference(@TempDir Path shelf) throws IOException {
    Path killed = shelf.resolve("killed");
    keep(killed, "1.0", 1, 100, 1);
    List<String> lines = Files.readAllLines(killed.resolve("intervals.jsonl"));
    Files.write(killed.resolve("intervals.jsonl"), lines.subList(0, lines.size() - 1));

    assertThat(compare("", runs.resolve("a"), killed).out())
        .contains("INCONCLUSIVE  killed is incomplete");
    assertThat(CommandOutcome.of("reference", killed).status()).isEqualTo(2);
    CommandOutcome gated =
        CommandOutcome.of(
            "run --class",
            Calls.class.getName(),
            "--against",
            killed,
            "--out",
            shelf.resolve("new"));
    assertThat(gated.err()).contains("killed is incomplete");
    assertThat(shelf.resolve("new")).doesNotExist();
  }

  @Test
  void aTrendHoldsEachReleaseAgainstTheOneBefore(@TempDir Path out) {
    CommandOutcome outcome = CommandOutcome.of("trend" + LENIENT + "--json --out", out, runs);

    JsonNode releases = Json.MAPPER.readTree(outcome.out()).get("releases");
    assertThat(releases.valueStream().map(r -> r.get("name").asString() + " " + r.get("verdict")))
        .containsExactly("1.0 null", "1.1 \"slower\"", "1.2 \"inconclusive\"");
    assertThat(out.resolve("trend.html")).content().contains("Business figures");
    assertThat(out.resolve("trend.csv")).content().contains("1.1,ratio,missed / calls,0.5");
  }

  @Test
  void mistakesGetOneMessage(@TempDir Path empty) {
    Path run = runs.resolve("a");
    assertThat(
            List.of(
                compare("", empty, run),
                compare("", run, empty.resolve("absent")),
                compare("", run.resolve("run.json"), run),
                compare("--tolerance 10", run, run),
                compare("--out", run, run, run),
                compare("--ratio mised/calls", run, run),
                CommandOutcome.of("run --tolerance 5% --class", Calls.class.getName())))
        .allSatisfy(
            outcome -> {
              assertThat(outcome.status()).isEqualTo(2);
              assertThat(outcome.err().lines()).hasSize(1);
            });
  }
}
