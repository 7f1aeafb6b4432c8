package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.demo.Shop;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The commands sweep, capacity and fit. Their arithmetic is tested on virtual time. */
class ScaleTest {
  @AutoClose private final Shop shop = Shop.start();
  @TempDir Path folder;

  private static JsonNode json(CommandOutcome outcome) {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return Json.MAPPER.readTree(outcome.out());
  }

  private void assertRebuildsAlike(CommandOutcome live) throws IOException {
    for (String name : List.of("summary.json", "report.html", "junit.xml")) {
      String written = Files.readString(folder.resolve(name));
      Files.delete(folder.resolve(name));
      assertThat(CommandOutcome.of("report --json", folder).out()).isEqualTo(live.out());
      assertThat(folder.resolve(name)).content().isEqualTo(written);
    }
  }

  @Test
  void aSweepTalliesWhatTheServerCounts() throws IOException {
    CommandOutcome outcome =
        CommandOutcome.of("sweep --users 1,2,4,8 --iterations 5 --json --out", folder, shop.url());

    JsonNode summary = json(outcome);
    assertThat(summary.propertyNames())
        .contains("contention", "coherency", "single_rate", "peak_users", "knee_users");
    assertThat(summary.at("/phases/3/users").asInt()).isEqualTo(8);
    assertThat(shop.requests()).isEqualTo(75);
    assertThat(outcome.err()).contains("TPS", "In all: 75 iterations and 0 errors (0%)");
    assertThat(folder.resolve("junit.xml")).content().contains("name=\"8 users\"");
    assertRebuildsAlike(outcome);
  }

  @Test
  void aSearchStopsAtItsHighestRate() throws IOException {
    CommandOutcome outcome =
        CommandOutcome.of(
            "capacity --rate 20 --max-rate 40 --duration 250ms --warmup 0 --users 100 --json --out",
            folder,
            shop.url());

    assertThat(json(outcome).get("passed_rate").asDouble()).isEqualTo(40);
    assertThat(shop.requests()).isEqualTo(5 + 10 + 10);
    assertRebuildsAlike(outcome);
  }

  @Test
  void fitsTheManualsTableAndOverwritesNoPage() {
    CommandOutcome outcome =
        CommandOutcome.of("fit ../../examples/scalability.csv --json --out", folder);

    assertThat(json(outcome).get("peak_users").asDouble()).isCloseTo(22, within(0.5));
    assertThat(folder.resolve("report.html")).content().contains("Throughput peaks at");
    assertThat(CommandOutcome.of("fit ../../examples/scalability.csv --out", folder).status())
        .isEqualTo(2);
  }

  @Test
  void theDemoSweepsUpToItsUsers() {
    CommandOutcome outcome =
        CommandOutcome.of("demo scale --users 3 --iterations 2 --warmup 0 --json --out", folder);

    assertThat(json(outcome).at("/iterations/ok").asInt()).isEqualTo(2 * (1 + 2 + 3));
    assertThat(outcome.err()).contains("Too few levels", "it peaks at 21.8 users");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sweep --users 4,0 | 1 user or more",
        "sweep --users 4,2000000 | at most 1,000,000",
        "sweep --users 4,many | 'many'",
        "capacity --rate 0 | Give a --rate above 0",
        "capacity --rate 100 --max-rate 10 | --max-rate"
      })
  void badLevelsAreRefusedBeforeAnyLoad(String words, String message) {
    CommandOutcome outcome = CommandOutcome.of(words, shop.url(), "--out", folder);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(message);
    assertThat(shop.requests()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"sweep, scalability", "fit, scalability", "capacity, capacity"})
  void theManualNamesEachFlag(String command, String page) throws IOException {
    var flags =
        Pattern.compile("--[a-z][\\w-]+").matcher(CommandOutcome.of(command + " --help").out());
    assertThat(
            Files.readString(Path.of("../../docs/reference/command-line.md"))
                + Files.readString(Path.of("../../docs/guides/" + page + ".md")))
        .contains(flags.results().map(flag -> flag.group()).toList());
  }
}
