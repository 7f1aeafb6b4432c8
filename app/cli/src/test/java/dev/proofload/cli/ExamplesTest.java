package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.demo.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a new user meets: the examples, the demo, the starters and the help. */
class ExamplesTest {
  @AutoClose private final Shop shop = Shop.start();
  @TempDir Path folder;

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../../examples/java"))) {
      return files.sorted().toList();
    }
  }

  private CommandOutcome tryOut(Path file) throws IOException {
    boolean needsShop = Files.readString(file).contains("base");
    return CommandOutcome.of("try --json" + (needsShop ? " --set base=" + shop.url() : ""), file);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleWorks(Path example) throws IOException {
    CommandOutcome outcome = tryOut(example);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.result().iterations().ok()).isOne();
  }

  @Test
  void theManualsScenarioWorks() throws IOException {
    var block =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/guides/java.md")));
    assertThat(block.find()).isTrue();
    Path file = Files.writeString(folder.resolve("Checkout.java"), block.group(1));
    assertThat(tryOut(file).result().total().count()).isEqualTo(2);
  }

  @Test
  void checkoutCountsWhatTheShopCounts() {
    Result result =
        CommandOutcome.of(
                "run ../../examples/java/Ex01Checkout.java --users 30 --iterations 1 --json --set",
                "base=" + shop.url(),
                "--out",
                folder)
            .result();
    result.assertPassed();
    assertThat(result.total().count()).isEqualTo(shop.requests());
    assertThat(shop.requestsByRoute())
        .isEqualTo(Map.of("POST /carts", 30L, "POST /carts/{id}/pay", 30L));
    assertThat(result.step("pay").group()).isTrue();
  }

  @Test
  void theDemoVisitsTheWholeShop() {
    CommandOutcome outcome =
        CommandOutcome.of("demo --users 100 --iterations 3 --warmup 0 --json --out", folder);
    assertThat(outcome.result().iterations().ok()).isEqualTo(300);
    assertThat(outcome.result().steps())
        .extracting(Result.Step::name)
        .contains("GET /items/{id}", "POST /carts/{id}/pay");
    assertThat(outcome.err()).contains("Report: " + folder.resolve("report.html"));
  }

  @Test
  void theMavenStarterWorksAndIsNeverOverwritten() throws IOException {
    assertThat(CommandOutcome.of("init --maven", folder).status()).isZero();
    Path scenario = folder.resolve("src/main/java/load/Checkout.java");
    assertThat(tryOut(scenario).status()).isZero();
    assertThat(folder.resolve("pom.xml")).content().doesNotContain("@version@");

    Files.delete(scenario);
    assertThat(CommandOutcome.of("init --maven", folder).err()).contains("never overwrites");
    assertThat(scenario).doesNotExist();
  }

  @Test
  void theManualNamesEachFlag() throws IOException {
    String help = CommandOutcome.of("run --help").out();
    assertThat(help).contains("Examples:", "0.1%'");
    var flags = Pattern.compile("--[a-z][\\w-]+").matcher(help).results().map(flag -> flag.group());
    assertThat(Files.readString(Path.of("../../docs/reference/command-line.md")))
        .contains(flags.toList());
  }
}
