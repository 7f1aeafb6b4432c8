package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.proofload.plan.PlanFile;
import dev.proofload.plan.PlanKeys;
import dev.proofload.testkit.Guides;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanDocsTest {
  private static final Path DOCS = Path.of("../../docs");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(PlanKeys.schema());

  @Test
  void theSchemaAndTheReferenceAreCurrent() throws IOException {
    for (var page :
        Map.of(
                "plan.schema.json",
                PlanKeys.schema(),
                "reference/plan-keys.md",
                PlanKeys.reference())
            .entrySet()) {
      if (Boolean.getBoolean("regenerate")) {
        Files.writeString(DOCS.resolve(page.getKey()), page.getValue());
      }
      assertThat(DOCS.resolve(page.getKey()))
          .as("Run this test with -Dregenerate to write it anew")
          .hasContent(page.getValue());
    }
  }

  @Test
  void theManualsPlansLoadAndFitTheSchema(@TempDir Path folder) throws IOException {
    var settings = Map.of("base", "http://127.0.0.1:1", "db", "jdbc:postgresql://127.0.0.1/shop");
    var environment = Map.of("DB_PASSWORD", "one", "CLIENT_SECRET", "two");
    Files.writeString(
        folder.resolve("accounts.csv"), "name,password,item\n" + "ann,pw,1\n".repeat(100));
    Files.writeString(folder.resolve("photo.jpg"), "x");
    Files.writeString(folder.resolve("order.xml"), "<order/>");
    Files.writeString(
        folder.resolve("Checkout.java"),
        "class Checkout implements dev.proofload.Scenario { public void run(dev.proofload.User u) {} }");
    List<String> plans = new ArrayList<>(Guides.blocks("plans.md", "yaml"));
    plans.addAll(Guides.blocks("databases.md", "yaml"));
    assertThat(plans).hasSizeGreaterThan(5);
    for (String plan : plans) {
      assertThat(
              PlanFile.at(Files.writeString(folder.resolve("plan.yaml"), plan))
                  .settings(settings)
                  .environment(environment)
                  .read()
                  .parts())
          .isNotEmpty();
      assertThat(SCHEMA.validate(plan, InputFormat.YAML)).as(plan).isEmpty();
    }
    assertThat(
            SCHEMA.validate(
                Files.readString(Path.of("../../examples/shop/shop.yaml")), InputFormat.YAML))
        .isEmpty();
  }

  @Test
  void theSchemaRefusesWhatTheReaderDoes() {
    for (String plan :
        List.of(
            "step: []",
            "steps: [{get: /, expcet: {}}]",
            "steps: [{get: /, post: /}]",
            "mix: {a: {steps: []}}",
            "threads: green")) {
      assertThat(SCHEMA.validate(plan, InputFormat.YAML)).as(plan).isNotEmpty();
    }
  }
}
