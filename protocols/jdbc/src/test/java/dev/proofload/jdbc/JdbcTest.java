package dev.proofload.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Threads;
import dev.proofload.Verdict;
import dev.proofload.testkit.Postgres;
import java.math.BigDecimal;
import java.net.BindException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.sql.JDBCType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcTest {
  private static Postgres server;
  private static Database database;

  @BeforeAll
  static void start() {
    server = Postgres.start();
    database = Database.at(server.url()).user(Postgres.USER).password(Postgres.PASSWORD);
    server.sql(
        """
        create table ledger(id int primary key);
        create table typed(i int, d date, u uuid, n numeric, b boolean, a int[], t text[], j jsonb);
        create procedure twice(x int, out doubled int) language sql as 'select x * 2';
        create procedure commits() language plpgsql as 'begin commit; end';
        """);
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  private static Plan plan(Database database, int iterations, Scenario scenario) {
    return Plan.of(() -> scenario, Load.iterations(1, iterations))
        .using(database)
        .threads(Threads.VIRTUAL);
  }

  /** Runs assertions as a user, and passes on what they throw. */
  private static Result session(Database database, Consumer<Jdbc> assertions) {
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    Result result =
        plan(
                database,
                1,
                user -> {
                  try {
                    assertions.accept(Jdbc.of(user));
                  } catch (RuntimeException | AssertionError e) {
                    thrown.set(e);
                  }
                })
            .run();
    assertThat(thrown.get()).doesNotThrowAnyException();
    return result;
  }

  private static Failure failure(Sql sql) {
    return catchThrowableOfType(Failure.class, sql::run);
  }

  @Test
  void moneyIsAnExactNumber() {
    session(
        database,
        db -> {
          for (String amount :
              List.of("0.00", "12.50", "1000.00", "-1234567.89", "92233720368547758.07")) {
            assertThat(db.sql("select ?::numeric::money as m", amount).run().value("m"))
                .isEqualTo(new BigDecimal(amount));
          }
          db.sql("create procedure owed(out m money) language sql as 'select 1000::money'").run();
          assertThat(db.sql("call owed(null)").run().text("m")).isEqualTo("1000.00");
          assertThat(db.sql("select null::money as m").run().value("m")).isNull();
        });
    assertThat(PgMoney.read("-1.234,50 €")).hasToString("-1234.50");
    assertThat(PgMoney.read("(kr. 1 234,50)")).hasToString("-1234.50");
    assertThat(PgMoney.read("￥999")).hasToString("999");
    assertThat(PgMoney.read("￥1,000")).isEqualTo("￥1,000");
  }

  /** The driver changes to a binary format once a statement has run five times. */
  @Test
  void everyTypeOfColumnIsReadAndStaysTheSame() {
    server.sql("create type mood as enum ('ok'); create domain price as money");
    String samples =
        """
        int2 1|int4 1|int8 9223372036854775807|oid 4294967295|numeric 0.00000001|numeric NaN
        numeric Infinity|numeric -Infinity|float4 1.1|float4 NaN|float8 1e-300|float8 -Infinity
        money 1000|price 1000|money[] {1000,2}|bool true|bit(3) 101|varbit 10|bytea \\x00ff
        text é|char(3) a|"char" a|name a|uuid 0b0e7f6e-52a1-4d0c-9d5e-3c1f0a9b8c7d|mood ok
        json {"a":1e3}|jsonb [1]|jsonpath $.a|xml <a/>|date 2024-02-29|date infinity
        date 0044-03-15 BC|time 24:00:00|time 01:02:03.456789|timetz 01:02:03+05:30
        timestamp 2024-02-29 01:02:03.456789|timestamp -infinity|timestamp 1582-10-10 00:00:00
        timestamptz 2024-02-29 01:02:03+05|interval 1 day|inet ::1|cidr 10.0.0.0/8
        macaddr 08:00:2b:01:02:03|macaddr8 08:00:2b:01:02:03:04:05|point (1,2)|line {1,2,3}
        lseg [(0,0),(1,1)]|box (1,1),(0,0)|path [(0,0),(1,1)]|polygon ((0,0),(1,1),(1,0))
        circle <(0,0),1>|tsvector a|tsquery a|int4range [1,3)|int4multirange {[1,3)}|pg_lsn 0/1
        regclass pg_class|tid (0,1)|xid 1|xid8 1|cid 1|pg_snapshot 1:2:|int2vector 1 2|ledger (1)
        int[] {1,NULL}|int8[] {{1},{2}}|float8[] {1,2.5}|text[] {a,"b c"}|bytea[] {a}|refcursor a
        int2[] {1}|oid[] {1}|float4[] {1}|varchar[] {a}|numeric[] {1.50}|bool[] {t}|date[] {2024-02-29}
        uuid[] {0b0e7f6e-52a1-4d0c-9d5e-3c1f0a9b8c7d}|timestamptz[] {2024-02-29}|jsonb[] {1}
        """;
    List<String> wrong = new ArrayList<>();
    session(
        database,
        db -> {
          for (String sample : samples.split("[|\n]", -1)) {
            if (sample.isEmpty()) {
              continue;
            }
            String[] parts = sample.split(" ", 2);
            String cast = "'%s'::%s".formatted(parts[1], parts[0]);
            try {
              Sql query = db.sql("select " + cast + " as v");
              String first = query.run().text("v");
              String later = first;
              for (int i = 0; i < 7; i++) {
                later = query.run().text("v");
              }
              String back = "select (?::%s)::text = (%s)::text as same".formatted(parts[0], cast);
              if (!later.equals(first) || !db.sql(back, first).run().text("same").equals("true")) {
                wrong.add(sample + ": " + first + ", then " + later);
              }
            } catch (Failure e) {
              wrong.add(sample + ": " + e.getMessage());
            }
          }
        });
    assertThat(wrong).isEmpty();
  }

  @Test
  void textTakesTheTypeOfItsParameter() {
    String uuid = "0b0e7f6e-52a1-4d0c-9d5e-3c1f0a9b8c7d";
    session(
        database,
        db -> {
          String insert = "insert into typed values (?, ?, ?, ?, ?, ?, ?, ?)";
          for (Object array :
              List.of("{1,2}", "[1, 2]", List.of(1, 2), "{1,2}", "[1,2]", "{1,2}")) {
            db.sql(insert, "7", "2024-02-29", uuid, "0.10", "true", array, "[\"a,b\"]", "[1]")
                .run();
          }
          assertThat(db.sql("select ?", "'; drop table typed; --").run().first())
              .containsValue("'; drop table typed; --");
        });
    assertThat(server.sql("select *, count(*) from typed group by 1, 2, 3, 4, 5, 6, 7, 8"))
        .isEqualTo("7|2024-02-29|" + uuid + "|0.10|t|{1,2}|{\"a,b\"}|[1]|6");
  }

  @Test
  void callsGiveTheirOutParameters() {
    session(
        database,
        db -> {
          assertThat(db.sql("call twice(?, null)", "21").run().value("doubled")).isEqualTo(42);
          Out out = new Out("answer", JDBCType.INTEGER);
          assertThat(db.sql("{call twice(?, ?)}", "4", out).run().value("answer")).isEqualTo(8);
          db.sql("call commits()").run();
        });
  }

  @Test
  void openingIsOutsideTheFiguresAlsoAfterABreak() {
    Database slow = database.property("options", "-c post_auth_delay=2");
    Result result =
        plan(
                slow,
                3,
                user ->
                    Jdbc.of(user)
                        .sql(
                            user.iteration() == 1
                                ? "select pg_terminate_backend(pg_backend_pid())"
                                : "select 1")
                        .run())
            .run();
    assertThat(result.step("select 1").count()).isEqualTo(2);
    assertThat(result.step("select 1").failed()).isZero();
    assertThat(result.errors()).extracting(Result.ErrorCount::kind).containsOnly("SQL 57P01");
    assertThat(result.iterations().latencyMs().max()).isLessThan(2000);
  }

  @Test
  void aFailedTransactionIsRolledBackAndTheNextIsClean() {
    Result result =
        plan(
                database,
                4,
                user -> {
                  Jdbc db = Jdbc.of(user);
                  db.transaction(
                      "post",
                      () -> {
                        Sql insert = db.sql("insert into ledger values (?)", user.iteration());
                        insert.run();
                        if (user.iteration() == 0) {
                          insert.run();
                        } else if (user.iteration() == 2) {
                          failure(insert); // Caught, yet nothing can be committed.
                        }
                      });
                })
            .run();
    assertThat(server.sql("select id from ledger order by 1")).isEqualTo("1\n3");
    assertThat(result.iterations().failed()).isEqualTo(2);
    assertThat(result.step("post").group()).isTrue();
    assertThat(result.errors())
        .extracting(Result.ErrorCount::kind)
        .contains("SQL 23505", "SQL 25P02");
  }

  @Test
  void aLargeResultIsFetchedInBatchesAndASmallOneIsPreparedOnce() {
    // The driver fails when it has to hold more than this.
    session(
        database.property("maxResultBuffer", "1M"),
        db -> {
          for (int i = 0; i < 2; i++) {
            Rows rows = db.sql("select n, repeat('x', 200) from generate_series(1, 50000) n").run();
            assertThat(rows.count()).isEqualTo(50_000);
            assertThat(rows.text("N")).isEqualTo("1");
          }
          for (int i = 0; i < 10; i++) {
            db.sql("select 40 + ?", "2").run();
          }
          String kept = "select 1 from pg_prepared_statements where statement like 'select 40%'";
          assertThat(db.sql(kept).run().count()).isEqualTo(1);
        });
  }

  @Test
  void aQueryThatWasLargeForOneUserIsFetchedInBatchesByAll() {
    String sql = "select repeat('x', 200) from generate_series(1, ?::int)";
    CyclicBarrier both = new CyclicBarrier(2);
    Scenario scenario =
        user -> {
          Jdbc db = Jdbc.of(user);
          db.sql(sql, user.id() == 0 ? 1 : 2000).run();
          both.await(1, TimeUnit.MINUTES);
          db.sql(sql, 50_000).run();
        };
    Result result =
        Plan.of(() -> scenario, Load.iterations(2, 1))
            .using(database.property("maxResultBuffer", "1M"))
            .threads(Threads.VIRTUAL)
            .run();
    assertThat(result.errors()).isEmpty();
    assertThat(result.total().count()).isEqualTo(4);
  }

  /** Its sockets fail as the system's do when no local port is left. */
  public static final class NoPorts extends SocketFactory {
    @Override
    public Socket createSocket() {
      return new Socket() {
        @Override
        public void connect(SocketAddress address, int timeout) throws BindException {
          throw new BindException("Cannot assign requested address");
        }
      };
    }

    @Override
    public Socket createSocket(String host, int port) {
      return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      return createSocket();
    }
  }

  @Test
  void runningOutOfPortsIsTheGeneratorsFault() {
    Database starved = database.property("socketFactory", NoPorts.class.getName());
    Result result = plan(starved, 1, Jdbc::of).run();
    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("ran out of local ports");
  }

  @Test
  void aSlowStatementIsCancelledAndItsWaitIsLatency() {
    Result result =
        session(
            database.timeout(Duration.ofMillis(1500)),
            db -> {
              assertThat(failure(db.sql("select pg_sleep(100)").name("slow")).timedOut()).isTrue();
              String sleeping = "select 1 from pg_stat_activity where wait_event = 'PgSleep'";
              assertThat(db.sql(sleeping).run().count()).isZero();
            });
    assertThat(result.step("slow").latencyMs().max()).isGreaterThanOrEqualTo(1499);
  }

  @ParameterizedTest
  @EnumSource(names = {"VIRTUAL", "PLATFORM"})
  void aUserThatIsCutLeavesNoStatementRunning(Threads threads) {
    Scenario sleeps = user -> Jdbc.of(user).sql("select pg_sleep(99)").run();
    Result result =
        Plan.of(() -> sleeps, Load.users(1, Duration.ofSeconds(1)))
            .using(database)
            .threads(threads)
            .grace(Duration.ofMillis(500))
            .run();
    assertThat(result.iterations().cut()).isEqualTo(1);
    String running = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'";
    for (int i = 0; i < 100 && !server.sql(running).equals("0"); i++) {
      Thread.onSpinWait();
    }
    assertThat(server.sql(running)).isEqualTo("0");
  }

  @Test
  void tracesAndErrorsHoldNoPassword() {
    List<String> lines = new ArrayList<>();
    Result result =
        plan(
                database,
                1,
                user -> {
                  Jdbc db = Jdbc.of(user);
                  db.sql("select ? as city", "Oslo").run();
                  db.sql("create role ann password 'literal-one'").run();
                  db.sql("select ?::int", Postgres.PASSWORD).run();
                })
            .tryOnce(lines::add);
    assertThat(String.join("\n", lines))
        .contains("select ? as city", "1 row, first {city=Oslo}", "SQL 22P02");
    assertThat(lines + result.toString()).doesNotContain(Postgres.PASSWORD, "literal-one");
  }

  @Test
  void anotherDriverIsFoundAndToldTheTypes() {
    session(
        Database.at("jdbc:h2:mem:"),
        db -> {
          db.sql("create table t(i int, d date, b boolean, u uuid, a int array)").run();
          String uuid = "0b0e7f6e-52a1-4d0c-9d5e-3c1f0a9b8c7d";
          Sql insert =
              db.sql(
                  "insert into t values (?, ?, ?, ?, ?)", "7", "2024-02-29", "true", uuid, "[1,2]");
          assertThat(insert.run().count()).isEqualTo(1);
          assertThat(db.sql("select * from t").run().first().toString())
              .isEqualTo("{I=7, D=2024-02-29, B=true, U=" + uuid + ", A=[1, 2]}");
        });
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> Database.at("jdbc:oracle:thin:ann/tiger@db").driver())
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("--classpath")
        .hasMessageNotContaining("tiger");
    assertThatThrownBy(() -> Database.at("postgres://db/shop")).hasMessageContaining("jdbc:");
    session(
        database,
        db -> assertThatThrownBy(db.sql("BEGIN;")::run).hasMessageContaining("transaction step"));
  }
}
