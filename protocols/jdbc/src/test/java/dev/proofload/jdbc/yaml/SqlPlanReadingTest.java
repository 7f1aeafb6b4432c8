package dev.proofload.jdbc.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Threads;
import dev.proofload.http.yaml.PlanFixture;
import dev.proofload.spi.DeclaredSteps;
import org.junit.jupiter.api.Test;

/** Plans with SQL steps, read without a database. */
class SqlPlanReadingTest extends PlanFixture {
  @Test
  void statementsTransactionsAndWebSocketsAreDeclared() {
    Plan plan =
        read(
            """
            jdbc: {url: "jdbc:postgresql://127.0.0.1/unused"}
            steps:
              - {transaction: pay, steps: [{sql: select 1}]}
              - {websocket: /chat, messages: [{send: hi}, {send: ping, receive: pong}]}
            """);
    assertThat(((DeclaredSteps) plan.parts().getFirst().scenario().get()).stepNames())
        .containsExactly("pay", "pay commit", "select 1", "WS /chat", "pong");
  }

  @Test
  void aMessageAboutAJdbcUrlHoldsNoPassword() {
    assertThatThrownBy(
            () ->
                read("jdbc: {url: 'jdbc:oracle:thin:ann/hush@db:1521/x'}\nsteps: [sql: select 1]"))
        .hasMessageContaining("ann/***@db")
        .hasMessageNotContaining("hush");
  }

  @Test
  void aMissingDatabaseOrDriverIsPlacedAndNamed() {
    assertThatThrownBy(() -> read("steps: [{sql: select 1}]"))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("plan.yaml:1:9: ", "names no database");
    assertThatThrownBy(() -> read("jdbc: {url: 'jdbc:nosuch:x'}\nsteps: [{sql: select 1}]"))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("plan.yaml:1:13: ", "--classpath");
  }

  @Test
  void onlyAPlanWithADatabaseDefaultsToVirtualThreads() {
    String steps = "steps: [{get: /}]\n";
    assertThat(read(steps).threads()).isEqualTo(Threads.LOOP);
    assertThat(read(steps + "jdbc: {url: 'jdbc:postgresql://127.0.0.1/unused'}").threads())
        .isEqualTo(Threads.VIRTUAL);
  }
}
