package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.metrics.HistoryEntry;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/**
 * Run folders that format 1 wrote, with the summaries that it gave. Every later release must open
 * them whole, so they are never written again: a new format gets folders of its own.
 */
class FormatOneTest {
  private static final Path KEPT = Path.of("src/test/runs/format-1");

  /** Sentences may be reworded, and a summary says which format it is in itself. */
  private static final Set<String> FREE = Set.of("reason", "sentence", "notes", "format");

  @TempDir Path folder;

  /** Each figure here was planted in the run. */
  @ParameterizedTest
  @CsvSource({
    "run, 1, /iterations/failed, 3, Try again later, same",
    "repeated, 0, /steps/0/rate, 20, export, same",
    "killed, 3, /seconds, 3, killed, inconclusive",
    "sweep, 0, /coherency, 0.02, Contention, inconclusive",
    "capacity, 0, /passed_rate, 50, p99 &lt; 50ms, inconclusive",
    "soak, 1, /findings/0/growth/per_hour, 9600, leaks, same",
    "imported, 0, /total/latency_ms/mean, 220, checkout, inconclusive",
    "table, 0, /tables/0/lifetime_ms/p50, 80, Shipped, same",
    "methods, 0, /methods/0/self_ms, 240, charge, same",
    "nodes, 0, /generator/nodes/2/steps, 20, >Node<, same"
  })
  void itsSummaryReportAndComparisonAreDerivedAgain(
      String kind, int status, String figure, double planted, String shown, String againstItself)
      throws IOException {
    Path run = copy(kind, "run");

    CommandOutcome report = CommandOutcome.of("report --json", run);

    assertThat(report.status()).as(report.err()).isEqualTo(status);
    JsonNode summary = Json.MAPPER.readTree(report.out());
    // Format 1 called a killed run a pass.
    String then =
        Files.readString(KEPT.resolve(kind).resolve("summary.json"))
            .replaceAll("\"pass\"(?=,\"reason\":\"The run was killed)", "\"invalid\"");
    assertHolds(summary, Json.MAPPER.readTree(then), kind);
    assertThat(summary.requiredAt(figure).asDouble()).isCloseTo(planted, within(planted / 10));
    assertThat(Files.readString(run.resolve("report.html"))).containsIgnoringCase(shown);
    assertThat(compare(run, copy(kind, "again")).get("verdict").asString())
        .isEqualTo(againstItself);
    assertNothingIsSkipped(run);
  }

  @Test
  void aComparisonReadsTheirFigures() throws IOException {
    JsonNode found = compare(copy("methods", "before"), copy("methods", "after"));

    assertThat(found.requiredAt("/steps/0/reference").asDouble()).isCloseTo(10, within(1e-6));
    assertThat(found.get("methods").valueStream())
        .map(method -> Math.round(1000 * method.get("candidate").asDouble()))
        .containsExactlyInAnyOrder(6000L, 2000L);
  }

  @Test
  void eachCommandRefusesANewerFormatByName() throws IOException {
    Path run = copy("run", "run");
    Path info = run.resolve("run.json");
    Files.writeString(info, Files.readString(info).replace("\"format\" : 1", "\"format\" : 99"));

    for (CommandOutcome outcome :
        List.of(
            CommandOutcome.of("report", run),
            CommandOutcome.of("compare", run, run),
            CommandOutcome.of("reference", run),
            CommandOutcome.of("trend", folder))) {
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(outcome.err()).contains("has format 99", "newer Proofload");
    }
  }

  private Path copy(String kind, String name) throws IOException {
    Path run = Files.createDirectory(folder.resolve(name));
    for (String file : List.of("run.json", "intervals.jsonl")) {
      Files.copy(KEPT.resolve(kind).resolve(file), run.resolve(file));
    }
    return run;
  }

  private static JsonNode compare(Path reference, Path candidate) {
    return Json.MAPPER.readTree(CommandOutcome.of("compare --json", reference, candidate).out());
  }

  /** A later summary may have more keys, and must have the same value under each old one. */
  private static void assertHolds(JsonNode now, JsonNode then, String place) {
    if (then.isObject()) {
      then.properties().stream()
          .filter(old -> !FREE.contains(old.getKey()))
          .forEach(
              old ->
                  assertHolds(now.path(old.getKey()), old.getValue(), place + "/" + old.getKey()));
    } else if (then.isArray()) {
      assertThat(now.size()).as(place).isEqualTo(then.size());
      for (int i = 0; i < then.size(); i++) {
        assertHolds(now.path(i), then.get(i), place + "/" + i);
      }
    } else if (then.isNumber() && now.isNumber()) {
      double slack = 1e-9 + 1e-6 * Math.abs(then.asDouble());
      assertThat(now.asDouble()).as(place).isCloseTo(then.asDouble(), within(slack));
    } else {
      assertThat(now.toString()).as(place).isEqualTo(then.toString());
    }
  }

  /** The usual reader passes over a key that it does not know, as one that was renamed. */
  private static void assertNothingIsSkipped(Path run) throws IOException {
    ObjectReader strict =
        Json.MAPPER
            .readerFor(HistoryEntry.class)
            .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    String history = Files.readString(run.resolve("intervals.jsonl"));
    history.substring(0, history.lastIndexOf('\n')).lines().forEach(strict::readValue);
  }
}
