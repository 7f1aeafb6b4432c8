package dev.proofload.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.demo.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShopTest {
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
}
