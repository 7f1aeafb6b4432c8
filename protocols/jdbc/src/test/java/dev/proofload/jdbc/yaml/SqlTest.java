package dev.proofload.jdbc.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.http.yaml.PlanFixture;
import dev.proofload.testkit.Guides;
import dev.proofload.testkit.Postgres;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest extends PlanFixture {
  private static final String JDBC =
      "jdbc: {url: '${db}', user: app, password: '${env.DB_PASSWORD}'}\n";
  private static Postgres database;

  @BeforeAll
  static void start() {
    database = Postgres.start();
    database.sql(
        """
        create table orders(id serial, ref uuid, placed date, paid boolean default false);
        create table calls(country smallint);
        create table typed(i int, d date, n numeric, b boolean, a int[], t text, z int);
        create procedure sales_by_country(c int) language sql as 'insert into calls values (c)';
        create procedure order_total(id int, out total numeric) language sql as 'select 1.50';
        """);
  }

  @AfterAll
  static void stop() {
    if (database != null) {
      database.close();
    }
  }

  @BeforeEach
  void locate() {
    settings.put("db", database.url());
    settings.put("password", Postgres.PASSWORD);
    environment.put("DB_PASSWORD", Postgres.PASSWORD);
  }

  @Test
  void aColumnsNumberIsSentAsTheDatabaseWroteIt() {
    once(JDBC
            + """
            steps:
              - sql: select 0.00000001 as a, 1e7::float8 as b, 1234.5::money as c
                expect: {columns: {c: 1234.5}}
                save: {a: a, b: b, c: c}
              - {post: /out, json: ["${a}", "${b}", "${c}"]}
            """)
        .assertPassed();
    assertThat(server.seen.getLast().body()).isEqualTo("[0.00000001,10000000,1234.50]");
  }

  @Test
  void theExamplesOfTheManualRun() throws IOException {
    write("Orders.java", Guides.blocks("databases.md", "java").getFirst());
    for (String plan : Guides.blocks("databases.md", "yaml")) {
      read(plan).load(load -> Load.iterations(2, 3)).withoutRules().run().assertPassed();
    }
    once("java: Orders.java").assertPassed();
    assertThat(database.sql("select count(*) from calls where country between 1 and 90"))
        .isEqualTo("7");
    assertThat(database.sql("select count(*), bool_and(paid) from orders")).isEqualTo("7|t");
  }

  @Test
  void valuesFromFeedsAndRepliesAreBoundByType() {
    write("rows.csv", "i,d,n,b,t\n7,2024-02-29,0.10,true,'); drop table typed; --\n");
    server.on("/ids", "{\"ids\": [1, 2], \"none\": null}");
    once(JDBC
            + """
            feeds: {r: rows.csv}
            steps:
              - {get: /ids, save: {ids: $.ids, none: $.none}}
              - sql: |
                  insert into typed -- it's ${r.i}?
                  values ('${r.i}', ${r.d}, ${r.n}, ${r.b}, ${ids}, 'it''s ${r.t}?', ${none})
              - sql: select n, b, d from typed where i = ${r.i} and '{"k":1}'::jsonb ?? 'k'
                expect: {rows: 1.., columns: {n: 0.1, B: true}}
                save: {price: n, day: d}
              - {post: /report, json: {price: "${price}", day: "${day}"}}
            """)
        .assertPassed();
    assertThat(database.sql("select * from typed"))
        .isEqualTo("7|2024-02-29|0.10|t|{1,2}|it's '); drop table typed; --?|");
    assertThat(server.seen.getLast().body()).isEqualTo("{\"price\":0.10,\"day\":\"2024-02-29\"}");
  }

  @Test
  void anUnmetExpectationFailsItsStepAndRollsBack() {
    Result result =
        once(
            JDBC
                + """
                steps:
                  - transaction: both
                    steps: [{name: add, sql: insert into calls values (-1), expect: {rows: 2}}]
                """);
    assertThat(result.step("add").failed()).isEqualTo(1);
    assertThat(result.errors().getFirst().sample()).contains("row count is 1, not 2");
    assertThat(database.sql("select count(*) from calls where country = -1")).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select interval '${user.id} days'",
        "select * from orders_${user.id}",
        "select \"${user.id}\" from orders",
        "select * from orders order by ${user.id}",
        "select E'${user.id}'",
        "do $x$ begin perform ${user.id}; end $x$"
      })
  void aPlaceholderThatCannotBeBoundIsRefused(String sql) {
    assertThatThrownBy(() -> read(JDBC + "steps:\n- sql: " + sql))
        .hasMessageContaining(
            ":3:" + (8 + sql.indexOf("${")) + ": A value is bound as a parameter");
  }
}
