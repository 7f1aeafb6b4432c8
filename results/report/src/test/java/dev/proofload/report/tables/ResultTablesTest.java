package dev.proofload.report.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Summaries;
import org.junit.jupiter.api.Test;

class ResultTablesTest {
  private static String shown(String name, boolean group) {
    return ResultTables.name(Summaries.step(name, group, new Outcomes(), 1));
  }

  @Test
  void aGroupIsMarkedOnce() {
    assertThat(shown("search", false)).isEqualTo("search");
    assertThat(shown("browse", true)).isEqualTo("browse (group)");
    assertThat(shown("search (group)", true)).isEqualTo("search (group)");
  }
}
