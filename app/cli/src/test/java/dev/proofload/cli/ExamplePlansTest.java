package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.TableResult;
import dev.proofload.demo.Fab;
import dev.proofload.demo.Shop;
import dev.proofload.plan.PlanFile;
import dev.proofload.testkit.Guides;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplePlansTest {
  private static final Path EXAMPLE = Path.of("../../examples/shop/shop.yaml");

  @Test
  void theExampleTestsTheDemoShop() throws IOException {
    assertThat(Files.readAllLines(EXAMPLE)).hasSizeLessThan(50);
    try (Shop shop = Shop.start()) {
      Plan plan = PlanFile.at(EXAMPLE).settings(Map.of("base", shop.url())).read();
      assertThat(plan.parts().getFirst().load().stages())
          .extracting(Stage::name)
          .containsExactly("ramp", "hold", "spike");

      Result result = plan.load(load -> Load.iterations(50, 3)).seed(1).run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.iterations().ok()).isEqualTo(150);
      // Whether the limits hold depends on the machine. That each rule found its step does not.
      assertThat(result.rules()).hasSizeGreaterThan(6).allMatch(rule -> rule.actual() != null);
      assertThat(shop.requestsByRoute())
          .containsEntry("POST /login", 50L)
          .containsEntry("POST /orders", result.step("checkout").count())
          .containsEntry("GET /orders/{id}", result.step("shipped poll").count())
          .containsEntry("GET /items/{id}", result.step("item").count());
    }
  }

  @Test
  void theExampleDrivesTheDemoFab() {
    try (Fab fab = Fab.start(0, Fab.Routing.DEFAULT)) {
      Plan plan =
          PlanFile.at(Path.of("../../examples/fab/fab.yaml"))
              .settings(Map.of("base", fab.url()))
              .read();
      TableResult table =
          plan.load(load -> Load.iterations(2, 5)).seed(1).run().tables().getFirst();
      assertThat(table.ended()).isEqualTo(fab.counts().terminated()).isEqualTo(10);
      assertThat(fab.counts().illegal()).isZero();
      assertThat(table.rows())
          .extracting(TableResult.Row::chance)
          .startsWith(0.03, 0.9, 0.007, 1.0);
      assertThat(table.rows().get(1).observedChance()).isEqualTo(fab.counts().skipped());
    }
  }

  @Test
  void theManualsTableDrivesTheDemoShop(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("plan.yaml"), Guides.blocks("state-tables.md", "yaml").getFirst());
    try (Shop shop = Shop.start()) {
      Plan plan = PlanFile.at(file).settings(Map.of("base", shop.url())).read();
      Result result = plan.load(load -> Load.iterations(1, 1)).run();
      assertThat(result.errors()).isEmpty();
      assertThat(result.tables().getFirst().ended()).isOne();
    }
  }
}
