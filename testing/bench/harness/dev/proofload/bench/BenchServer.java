package dev.proofload.bench;

import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.LongSupplier;

/** A server on loopback, with its own counts of requests and connections so far. */
record BenchServer(String url, LongSupplier requests, LongSupplier connections, Runnable stop)
    implements AutoCloseable {
  private static final String KEEP_ALIVE =
      "keepalive_requests 1000000000; default_type application/json;";
  private static final String REPLY = "return 200 '" + Nginx.BODY + "';";

  /** Answers with 35 bytes. It listens with such parameters as {@code ssl http2}. */
  static BenchServer small(String listen) {
    return of(Nginx.start(listen, KEEP_ALIVE + "location / { " + REPLY + " }"));
  }

  static BenchServer large() throws IOException {
    Nginx nginx = Nginx.start(KEEP_ALIVE + "sendfile on; location / { try_files /reply =404; }");
    Files.writeString(nginx.folder().resolve("reply"), "0123456789".repeat(10_240));
    return of(nginx);
  }

  /** Refuses a tool that loses the cookie, or the order's id. */
  static BenchServer shop() {
    String guarded = "if ($cookie_session = '') { return 401; } " + REPLY;
    return of(
        Nginx.start(
            KEEP_ALIVE
                + """
                location = /login { add_header Set-Cookie 'session=s$connection_requests; Path=/'; %s }
                location = /orders { %s }
                location = /orders/42 { %s }
                location / { return 404; }
                """
                    .formatted(REPLY, guarded, guarded)));
  }

  private static BenchServer of(Nginx nginx) {
    return new BenchServer(nginx.url(), nginx::requests, nginx::connections, nginx::close);
  }

  static BenchServer postgres() throws SQLException {
    Postgres postgres = Postgres.start("shared_preload_libraries='pg_stat_statements'");
    postgres.sql("create extension pg_stat_statements");
    String url = postgres.url() + "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD;
    Connection own = DriverManager.getConnection(url);
    return new BenchServer(
        url,
        () -> count(own, "select sum(calls) from pg_stat_statements where query = 'select $1'"),
        () -> count(own, "select sum(sessions) from pg_stat_database"),
        postgres::close);
  }

  private static long count(Connection connection, String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    stop.run();
  }
}
