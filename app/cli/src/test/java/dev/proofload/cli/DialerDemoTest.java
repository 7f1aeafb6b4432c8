package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.store.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DialerDemoTest {
  @Test
  void theSlowMethodIsFoundThroughTheProxy(@TempDir Path folder) {
    CommandOutcome outcome =
        CommandOutcome.of(
            "demo dialer --users 10 --iterations 3 --warmup 0 --repeat 1 --json --out", folder);

    JsonNode json = Json.MAPPER.readTree(outcome.out());
    assertThat(json.get("methods").valueStream().filter(m -> m.get("added_ms").asDouble() > 20))
        .as(outcome.err())
        .anyMatch(method -> method.get("method").asString().equals("findByNumber"));
    assertThat(json.at("/ratios/0/figure").asString()).isEqualTo("missed / calls");
    assertThat(folder.resolve("comparison.html")).content().contains("1.1 against 1.0");
  }
}
