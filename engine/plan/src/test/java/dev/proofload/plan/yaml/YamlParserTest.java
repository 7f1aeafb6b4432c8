package dev.proofload.plan.yaml;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import org.junit.jupiter.api.Test;

class YamlParserTest {
  @Test
  void readingStopsAtTheFirstValuePastTheLimit() {
    assertThatThrownBy(() -> YamlParser.parse("plan.yaml", "- 1\n".repeat(300_000)))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("plan.yaml:250000:3: The plan has over 250,000 keys and values.");
  }
}
