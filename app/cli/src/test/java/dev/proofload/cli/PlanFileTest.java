package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.demo.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanFileTest {
  @AutoClose private final Shop shop = Shop.start();
  @TempDir Path folder;

  @Test
  void theStarterPlanRuns() {
    CommandOutcome.of("init", folder);
    CommandOutcome tried =
        CommandOutcome.of("try --set base=" + shop.url(), folder.resolve("plan.yaml"));
    assertThat(tried.status()).as(tried.toString()).isZero();
    assertThat(tried.out()).contains("saved: cart = \"1\"", "ok: pay");
  }

  @Test
  void flagsOverrideTheLoadAndTheFeedsBeforeRowsAreCounted() throws IOException {
    Path two = Files.writeString(folder.resolve("two.csv"), "id\n1\n2\n");
    Path plan =
        Files.writeString(
            folder.resolve("plan.YML"),
            """
            load: {users: 50, duration: 1h}
            feeds: {item: {file: absent.csv, order: per-user}}
            steps: [{get: "/items/${item.id}"}]
            """);
    String run = "run --json --iterations 3 --set base=" + shop.url();

    CommandOutcome refused =
        CommandOutcome.of(run, plan, "--feed", "item=" + two, "--out", folder.resolve("a"));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("plan.YML:2:15: ", "too few for 50 users", "^");
    assertThat(shop.requests()).isZero();

    CommandOutcome ran =
        CommandOutcome.of(
            run + " --users 2", plan, "--feed", "item=" + two, "--out", folder.resolve("b"));
    assertThat(ran.result().step("GET /items/{item.id}").count()).isEqualTo(6);
    assertThat(folder.resolve("b/run.json")).content().contains("${item.id}");
  }

  @Test
  void theSchemaIsPrinted() {
    assertThat(Path.of("../../docs/plan.schema.json"))
        .hasContent(CommandOutcome.of("schema").out());
  }
}
