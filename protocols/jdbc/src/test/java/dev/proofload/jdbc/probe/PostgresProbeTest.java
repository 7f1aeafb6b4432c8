package dev.proofload.jdbc.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Result.Statement;
import dev.proofload.engine.Run;
import dev.proofload.jdbc.Database;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProbeProvider;
import dev.proofload.spi.ProbeReading;
import dev.proofload.store.Json;
import dev.proofload.testkit.Postgres;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresProbeTest {
  private static final String LOGIN = "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD;
  private static Postgres server;

  @BeforeAll
  static void start() {
    server = Postgres.start("shared_preload_libraries='pg_stat_statements'");
    server.sql("create extension pg_stat_statements; create role guest login password 'guest'");
  }

  @AfterAll
  static void stop() throws Exception {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void aRunGetsItsOwnStatementsAndItsHistoryNoSecret() throws Exception {
    StringBuilder history = new StringBuilder();
    try (Connection target = Database.at(server.url() + LOGIN).connect();
        var sql = target.createStatement()) {
      sql.execute("select pg_sleep(0.001)");
      Plan plan =
          Plan.of(
                  () ->
                      user -> {
                        sql.execute("select pg_sleep(0.02)");
                        sql.execute("select /* ann@example.org */ 'card-4111', now()");
                        sql.execute("do $$ begin perform 'hunter2'; end $$");
                        sql.execute("create role temp password 'hunter2'; drop role temp");
                      },
                  Load.users(1, Duration.ofMinutes(1)).iterations(5))
              .probe(probe(server.url() + LOGIN));

      Result result =
          new Run(plan).execute(entry -> history.append(Json.MAPPER.writeValueAsString(entry)));

      result.assertPassed();
      assertThat(result.statements())
          .allMatch(statement -> statement.count() == 5)
          .extracting(Statement::sql)
          .containsExactlyInAnyOrder(
              "select pg_sleep($1)",
              "select $1, now()",
              "do ?",
              "create role temp password ?",
              "drop role temp");
      assertThat(result.statements())
          .filteredOn(statement -> statement.sql().contains("pg_sleep"))
          .allMatch(sleep -> sleep.totalMs() >= 100 && sleep.rows() == 5);
      assertThat(history + Json.pretty(result))
          .contains("pg_sleep", "waiting_for_locks")
          .doesNotContain("hunter2", "card-4111", "ann@", Postgres.PASSWORD);
    }
  }

  @Test
  void aResetGivesNoWrongCount() throws Exception {
    Probe.Sampler sampler = probe(server.url() + LOGIN).open();
    server.sql("select version()");
    sampler.sample(new ProbeReading(true, false));
    server.sql("select pg_stat_statements_reset()");
    server.sql("select version(); select version()");
    ProbeReading reading = new ProbeReading();
    sampler.sample(reading);
    sampler.close();

    assertThat(reading.window().statements().all())
        .anyMatch(runs -> runs.sql().equals("select version()") && runs.count() == 2);
    assertThat(reading.events()).anyMatch(event -> event.sentence().contains("was reset"));
  }

  @Test
  void whatIsMissingIsExplained() throws Exception {
    ProbeReading bare = first(probe(server.url().replaceFirst("postgres$", "template1") + LOGIN));
    assertThat(bare.gauges()).containsEntry("connections", 0.0);
    assertThat(bare.events()).extracting(Event::sentence).anyMatch(s -> s.contains("CREATE EXT"));

    ProbeReading guest =
        first(PostgresProbe.of(server.url(), Map.of("PGUSER", "guest", "PGPASSWORD", "guest")));
    assertThat(guest.events()).anyMatch(event -> event.sentence().contains("pg_read_all_stats"));
  }

  @Test
  void aBadUrlOrLoginIsRefusedWithoutThePassword() {
    for (String url :
        new String[] {
          "jdbc:postgresql://app:hunter2@127.0.0.1/shop",
          "jdbc:mysql://127.0.0.1/shop?password=hunter2",
          server.url() + "?user=app&password=hunter2%"
        }) {
      assertThatThrownBy(() -> probe(url).open())
          .isInstanceOf(BadInput.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  private static Probe probe(String address) {
    return ProbeProvider.forScheme("jdbc").orElseThrow().probe(address);
  }

  private static ProbeReading first(Probe probe) throws Exception {
    Probe.Sampler sampler = probe.open();
    ProbeReading reading = new ProbeReading(true, false);
    sampler.sample(reading);
    sampler.close();
    return reading;
  }
}
