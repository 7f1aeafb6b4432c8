package dev.proofload.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Result;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTableTest extends PlanFolder {
  private static final String TABLE =
      """
      steps:
        - set: {status: Fresh}
        - table: order
          state: status
          rows:
            - {when: 'Fr*', then: hold, steps: {set: {status: 'On\\Hold'}}}
      """;

  @Test
  void theHistoryShowsTheStateThoughSavedValuesAreMasked() throws IOException {
    assertThat(once(TABLE).errors().getFirst().sample())
        .endsWith("History: (Fresh) hold → (On\\Hold)");
  }

  @Test
  void aStateWithASecretsNameStaysMasked() throws IOException {
    Result result = once(TABLE.replace("status", "token"));
    assertThat(result.errors().getFirst().sample()).doesNotContain("On\\Hold");
    assertThat(result.tables().toString()).contains("***").doesNotContain("On\\Hold", "Fresh");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{when: Fresh, end: done} | can never match: row 1",
        "{when: [a, b], end: done} | has 2 patterns, but the state has 1 part",
        "{when: a, chance: 3, end: done} | such as 0.03 for 3%",
        "{when: a, steps: {think: 1s}} | needs a name",
        "{when: a, then: wait} | needs 'steps'",
        "{when: a, then: wait, steps: {think: 1s}} | would repeat for ever"
      })
  void aBadRowIsRefusedAtItsLine(String row, String message) {
    assertThatThrownBy(() -> read(TABLE + "      - " + row))
        .hasMessageContainingAll("plan.yaml:7:", message);
  }

  @Test
  void aStateThatNothingSavesIsRefused() {
    assertThatThrownBy(() -> read(TABLE.replace("state: status", "state: statsu")))
        .hasMessageContainingAll("plan.yaml:4:", "Did you mean 'status'?");
  }
}
