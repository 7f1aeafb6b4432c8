package dev.proofload.jdbc.probe;

import dev.proofload.Probe;
import dev.proofload.Reading;
import dev.proofload.jdbc.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a database's statistics views over one connection. It changes and resets nothing. */
final class PostgresSampler implements Probe.Sampler {
  private static final List<String> GAUGES =
      List.of("connections", "active", "waiting_for_locks", "idle_in_transaction");
  private static final List<String> COUNTERS =
      List.of("commits", "rollbacks", "rows_read", "rows_written", "blocks_read", "deadlocks");

  private static final String ACTIVITY_QUERY =
      """
      a.*, xact_commit as commits, xact_rollback as rollbacks, tup_returned as rows_read,
        tup_inserted + tup_updated + tup_deleted as rows_written, blks_read as blocks_read,
        deadlocks, current_setting('max_connections') as most_connections,
        extract(epoch from pg_postmaster_start_time()) as started
      from pg_stat_database, (
        select count(*) as connections,
          count(*) filter (where state is null) as hidden,
          count(*) filter (where state = 'active') as active,
          count(*) filter (where wait_event_type = 'Lock') as waiting_for_locks,
          count(*) filter (where state like 'idle in trans%') as idle_in_transaction
        from pg_stat_activity
        where datname = current_database() and pid <> pg_backend_pid() and usesysid is not null
          and coalesce(backend_type, 'client backend') = 'client backend') a
      where datname = current_database()""";

  /**
   * The server publishes its totals at most once a second, so no rate is computed for a shorter
   * interval.
   */
  private static final double MIN_RATE_SECONDS = 0.5;

  private final Database database;
  private final PgStatStatements statements = new PgStatStatements();
  private @Nullable Connection connection;
  private Map<String, Long> totals = Map.of();
  private long totalsAt;
  private long ownQueries;
  private double serverStartTime;

  /** Runs one of the probe's own queries. The argument is the text after {@code select}. */
  interface Queries {
    ResultSet select(String rest) throws SQLException;
  }

  PostgresSampler(Database database) throws SQLException {
    this.database = database;
    connection = database.connect();
  }

  @Override
  public void sample(Reading into) throws SQLException {
    if (into.isFirst()) {
      totals = Map.of();
      statements.reset();
    }
    try {
      readActivity(into);
      statements.sample(this::select, into);
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() throws SQLException {
    Connection open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
  }

  private void readActivity(Reading into) throws SQLException {
    try (ResultSet row = select(ACTIVITY_QUERY)) {
      row.next();
      // Without pg_read_all_stats the state of other users' connections is hidden, and not idle.
      for (String level : row.getLong("hidden") > 0 ? GAUGES.subList(0, 1) : GAUGES) {
        into.gauge(level, row.getDouble(level));
      }
      into.limit("connections", row.getDouble("most_connections"));
      if (serverStartTime != 0 && serverStartTime != row.getDouble("started")) {
        into.restart("The database " + database.url() + " was restarted.");
        totals = Map.of();
      }
      serverStartTime = row.getDouble("started");
      readRates(row, into);
    }
  }

  private void readRates(ResultSet row, Reading into) throws SQLException {
    long now = System.nanoTime();
    double seconds = (now - totalsAt) / 1e9;
    if (!totals.isEmpty() && seconds < MIN_RATE_SECONDS) {
      return;
    }
    Map<String, Long> latest = new HashMap<>();
    for (String name : COUNTERS) {
      long total = row.getLong(name) - (name.equals("commits") ? ownQueries : 0);
      latest.put(name, total);
      Long before = totals.get(name);
      if (before != null) {
        into.gauge(name + "_per_second", Math.max(0, total - before) / seconds);
      }
    }
    totals = latest;
    totalsAt = now;
  }

  private ResultSet select(String rest) throws SQLException {
    connection = connection == null ? database.connect() : connection;
    ownQueries++;
    var statement = connection.createStatement();
    statement.closeOnCompletion();
    return statement.executeQuery("select " + PgStatStatements.PROBE_MARKER + " " + rest);
  }
}
