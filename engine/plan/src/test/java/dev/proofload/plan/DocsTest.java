package dev.proofload.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DocsTest extends PlanFixture {
  private static final Path DOCS = Path.of("../../docs");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(PlanKeys.schema());

  static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(DOCS.resolve("guides").resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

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
  void theManualsPlansLoadAndFitTheSchema() throws IOException {
    settings.put("db", "jdbc:postgresql://127.0.0.1/shop");
    environment.putAll(Map.of("DB_PASSWORD", "one", "CLIENT_SECRET", "two"));
    write("accounts.csv", "name,password,item\n" + "ann,pw,1\n".repeat(100));
    write("photo.jpg", "x");
    write("order.xml", "<order/>");
    write(
        "Checkout.java",
        "class Checkout implements dev.proofload.Scenario { public void run(dev.proofload.User u) {} }");
    List<String> plans = new ArrayList<>(blocks("plans.md", "yaml"));
    plans.addAll(blocks("databases.md", "yaml"));
    assertThat(plans).hasSizeGreaterThan(5);
    for (String plan : plans) {
      assertThat(read(plan).parts()).isNotEmpty();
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
