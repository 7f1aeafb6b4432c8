package dev.proofload.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.TableResult;
import dev.proofload.demo.Fab;
import dev.proofload.demo.Shop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTableTest extends PlanFixture {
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
  void theManualsTableDrivesTheDemoShop() throws IOException {
    try (Shop shop = Shop.start()) {
      settings.put("base", shop.url());
      Result result = once(DocsTest.blocks("state-tables.md", "yaml").getFirst());
      assertThat(result.errors()).isEmpty();
      assertThat(result.tables().getFirst().ended()).isOne();
    }
  }

  @Test
  void theHistoryShowsTheStateThoughSavedValuesAreMasked() {
    assertThat(once(TABLE).errors().getFirst().sample())
        .endsWith("History: (Fresh) hold → (On\\Hold)");
  }

  @Test
  void aStateWithASecretsNameStaysMasked() {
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
