package dev.proofload.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.figures.Outcomes;
import org.junit.jupiter.api.Test;

class TablesTest {
  private static String shown(String name, boolean group) {
    return Tables.name(Result.Step.of(name, group, new Outcomes(), 1));
  }

  @Test
  void aGroupIsMarkedOnce() {
    assertThat(shown("search", false)).isEqualTo("search");
    assertThat(shown("browse", true)).isEqualTo("browse (group)");
    assertThat(shown("search (group)", true)).isEqualTo("search (group)");
  }
}
