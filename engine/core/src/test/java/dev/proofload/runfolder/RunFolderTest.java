package dev.proofload.runfolder;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.engine.Simulation;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunFolderTest {
  @TempDir Path folder;

  private final Simulation sim = new Simulation();

  /** Writes a run of five seconds with every kind of figure in it. */
  private Result written() throws IOException {
    Scenario scenario =
        user ->
            user.step(
                "page",
                () -> {
                  user.count("pages");
                  user.step("get", () -> sim.sleep(ofMillis(user.random().nextInt(60))));
                  if (user.iteration() % 9 == 0) {
                    throw new Failure("wrong total", "expected 3");
                  }
                });
    Load load =
        Load.rate(Stage.hold(200, ofSeconds(5)).named("hold")).users(3).warmup(ofSeconds(1));
    Plan plan = Plan.of(() -> scenario, load).require("p95 < 1s during hold").grace(Duration.ZERO);
    Result result = sim.run(plan);
    Files.writeString(folder.resolve("run.json"), Json.pretty(RunInfo.of(plan)));
    Files.write(history(), sim.history().stream().map(Json.MAPPER::writeValueAsString).toList());
    return result;
  }

  private Path history() {
    return folder.resolve("intervals.jsonl");
  }

  @Test
  void theHistoryAloneGivesTheSameResult() throws IOException {
    Result live = written();

    assertThat(live.iterations().missed()).isPositive();
    assertThat(RunFolder.open(folder).result()).isEqualTo(live);
  }

  @Test
  void aRunKilledInTheMiddleOfALineOpensUpToItsLastWholeInterval() throws IOException {
    written();
    List<String> lines = Files.readAllLines(history());
    Files.writeString(
        history(), String.join("\n", lines.subList(0, 5)) + "\n" + lines.get(5).substring(0, 99));

    Result result = RunFolder.open(folder).result();

    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isEqualTo(3);
    assertThat(result.reason()).contains("killed");
  }

  @Test
  void damageInTheMiddleIsNamedByItsLine() throws IOException {
    written();
    List<String> lines = new ArrayList<>(Files.readAllLines(history()));
    lines.set(2, "{\"type\":\"interval\"}");
    Files.write(history(), lines);

    assertThatThrownBy(() -> RunFolder.open(folder).result())
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("intervals.jsonl:3");
  }

  @Test
  void theWallClockChangesNoFigure() throws IOException {
    Result live = written();
    Path info = folder.resolve("run.json");
    Files.writeString(info, Files.readString(info).replaceAll("\"20\\d\\d-", "\"1999-"));

    assertThat(RunFolder.open(folder).info().started()).startsWith("1999");
    assertThat(RunFolder.open(folder).result()).isEqualTo(live);
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    Files.writeString(folder.resolve("run.json"), "{\"format\": 99}");

    assertThatThrownBy(() -> RunFolder.open(folder)).hasMessageContaining("format 99");
  }

  @Test
  void aFolderIsNeverOverwritten() {
    Plan plan = Plan.of(() -> user -> {}, Load.iterations(1, 3));
    Result first = plan.run(folder);

    assertThatThrownBy(() -> plan.run(folder)).isInstanceOf(BadInput.class);
    assertThat(RunFolder.open(folder).result()).isEqualTo(first);
  }

  @Test
  void aHistoryThatAnEditorOrACrashHasTouchedGivesTheSameResult() throws IOException {
    Result live = written();
    String clean = Files.readString(history());
    for (String saved :
        List.of("\ufeff" + clean.replace("\n", "\r\n\r\n"), clean + "\0".repeat(9000))) {
      Files.writeString(history(), saved);
      assertThat(RunFolder.open(folder).result()).isEqualTo(live);
    }
  }

  @Test
  void aValueThatIsMissingOrNullIsDamage() throws IOException {
    written();
    for (Path file : List.of(folder.resolve("run.json"), history())) {
      String clean = Files.readString(file);
      for (String damage :
          List.of("\"stagez\"", "\"stages\": null, \"x\"", "\"stages\": [null], \"x\"")) {
        Files.writeString(file, clean.replace("\"stages\"", damage));
        assertThatThrownBy(() -> RunFolder.open(folder).result())
            .isInstanceOf(BadInput.class)
            .hasMessageContainingAll("" + file, "damaged", "stages");
      }
      Files.writeString(file, clean);
    }
  }
}
