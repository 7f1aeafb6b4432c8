package dev.proofload.jdbc.probe;

import dev.proofload.Reading;
import dev.proofload.Result.Statement;
import dev.proofload.jdbc.probe.PostgresSampler.Queries;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProbeReading;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the running totals of {@code pg_stat_statements} into what happened between samples. */
final class PgStatStatements {
  /** Marks the probe's own queries, which are not the target's load. */
  static final String PROBE_MARKER = "/* proofload probe */";

  private static final String NOT_LOADED_STATE = "55000";
  private static final String CURRENT_DATABASE =
      "dbid = (select oid from pg_database where datname = current_database())";

  private record Key(long user, long query) {}

  /** The queries that suit the installed version of the extension. */
  private record StatsQueries(String totals, String texts) {}

  private boolean extensionChecked;
  private @Nullable StatsQueries views;
  private @Nullable Map<Key, Statement> totals;
  private Map<Key, String> texts = new HashMap<>();
  private String lastReset = "";
  private boolean warnedOfHidden;

  /** Makes the next sample the baseline. */
  void reset() {
    totals = null;
    extensionChecked = false;
    warnedOfHidden = false;
  }

  void sample(Queries database, Reading into) throws SQLException {
    if (!extensionChecked) {
      views = find(database);
      extensionChecked = true;
      if (views == null) {
        ProbeReading.of(into)
            .event(
                Event.note(
                    "The database's load is not split by statement. For that, add pg_stat_statements to"
                        + " shared_preload_libraries, and run CREATE EXTENSION pg_stat_statements."));
      }
    }
    StatsQueries found = views;
    if (found == null) {
      return;
    }
    Map<Key, Statement> before = totals;
    String resetBefore = lastReset;
    Map<Key, Statement> now = readTotals(database, found, into);
    if (!texts.keySet().containsAll(now.keySet())) {
      texts = readTexts(database, found);
    }
    totals = now;
    if (before == null) {
      return;
    } else if (!lastReset.equals(resetBefore)) {
      before.clear();
      ProbeReading.of(into)
          .event(Event.note("pg_stat_statements was reset, so up to a second of it is missing."));
    }
    now.forEach(
        (key, total) -> {
          Statement earlier = before.get(key);
          // A total that fell was evicted and has restarted from zero.
          boolean continues = earlier != null && earlier.count() <= total.count();
          Statement runs = earlier != null && continues ? total.plus(earlier, -1) : total;
          String sql = texts.getOrDefault(key, "(text evicted)");
          if (runs.count() > 0 && !sql.equals(PROBE_MARKER)) {
            ProbeReading.of(into).window().statements().add(runs.named(sql));
          }
        });
  }

  private Map<Key, Statement> readTotals(Queries database, StatsQueries found, Reading into)
      throws SQLException {
    Map<Key, Statement> read = new HashMap<>();
    try (ResultSet row = database.select(found.totals())) {
      while (row.next()) {
        lastReset = Objects.requireNonNullElse(row.getString(8), "");
        if (row.getObject(2) != null) {
          read.put(
              key(row),
              new Statement(
                  "",
                  row.getLong(3),
                  row.getDouble(4),
                  row.getLong(5),
                  row.getLong(6),
                  row.getLong(7)));
        } else if (!warnedOfHidden) {
          warnedOfHidden = true;
          ProbeReading.of(into)
              .event(
                  Event.note(
                      "The statements of other database users are hidden from the probe. Grant"
                          + " pg_read_all_stats to its user."));
        }
      }
    }
    return read;
  }

  private Map<Key, String> readTexts(Queries database, StatsQueries found) throws SQLException {
    Map<Key, String> read = new HashMap<>();
    try (ResultSet row = database.select(found.texts())) {
      while (row.next()) {
        String text = texts.get(key(row));
        if (text == null) {
          String sent = Objects.requireNonNullElse(row.getString(3), "");
          text = sent.contains(PROBE_MARKER) ? PROBE_MARKER : SqlSanitizer.withoutLiterals(sent);
        }
        read.put(key(row), text);
      }
    }
    return read;
  }

  private static Key key(ResultSet row) throws SQLException {
    return new Key(row.getLong(1), row.getLong(2));
  }

  private static @Nullable StatsQueries find(Queries database) throws SQLException {
    String view;
    try (ResultSet row =
        database.select(
            "extnamespace::regnamespace from pg_extension where extname = 'pg_stat_statements'")) {
      if (!row.next()) {
        return null;
      }
      view = row.getString(1) + ".pg_stat_statements"; // The server has quoted the schema.
    }
    Set<String> columns = new HashSet<>();
    try (ResultSet row = database.select("* from " + view + "(false) limit 1")) {
      ResultSetMetaData about = row.getMetaData();
      for (int i = 1; i <= about.getColumnCount(); i++) {
        columns.add(about.getColumnName(i));
      }
    } catch (SQLException e) {
      if (NOT_LOADED_STATE.equals(e.getSQLState())) {
        return null;
      }
      throw e;
    }
    // A statement inside a function is already in the time of the one that called it.
    boolean recent = columns.contains("toplevel");
    String where = " where " + CURRENT_DATABASE + (recent ? " and toplevel" : "");
    return new StatsQueries(
        "userid, queryid, calls, %s, rows, shared_blks_hit, shared_blks_read, %s from %s(false)%s"
            .formatted(
                columns.contains("total_exec_time") ? "total_exec_time" : "total_time",
                recent ? "(select stats_reset from " + view + "_info)" : "null",
                view,
                where),
        "userid, queryid, query from " + view + "(true)" + where);
  }
}
