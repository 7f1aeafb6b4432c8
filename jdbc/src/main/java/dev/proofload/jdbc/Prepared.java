package dev.proofload.jdbc;

import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement that a connection keeps, and the reading of its results. */
final class Prepared {
  /** How many rows are fetched at a time. */
  private static final int BATCH = 1000;

  private static final Pattern QUERY =
      Pattern.compile("(?is)(?:[\\s(]|--[^\\n]*+|/\\*.*?\\*/)*+(?:select|with|table|values)\\b");

  final PreparedStatement statement;
  final Binder binder;
  private final String sql;
  private final boolean postgres;
  private final boolean query;
  private final LargeQueries large;
  private long mostRows = -1;

  Prepared(PreparedStatement statement, String sql, boolean postgres, LargeQueries large) {
    this.statement = statement;
    this.binder = new Binder(statement, postgres);
    this.sql = sql;
    this.postgres = postgres;
    this.large = large;
    this.query = QUERY.matcher(sql).lookingAt();
  }

  /** Whether this is a query that has not yet run here, or that gave anyone more than a batch. */
  boolean mayBeLarge() {
    return query && (mostRows < 0 || mostRows > BATCH || large.contains(sql));
  }

  /** Runs the statement and reads every row of every result, keeping the first. */
  Rows execute(@Nullable Object[] values, boolean inBatches, Alarm alarm) throws SQLException {
    statement.setFetchSize(inBatches ? BATCH : 0);
    Map<String, @Nullable Object> first = new LinkedHashMap<>();
    long returned = 0;
    long changed = 0;
    for (boolean hasRows = statement.execute(); ; hasRows = statement.getMoreResults()) {
      if (hasRows) {
        try (ResultSet rows = statement.getResultSet()) {
          returned += drain(rows, first, alarm);
        }
      } else {
        int count = statement.getUpdateCount();
        if (count < 0) {
          break;
        }
        changed += count;
      }
    }
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Out out) {
        Object value = ((CallableStatement) statement).getObject(i + 1);
        if (value instanceof ResultSet cursor) {
          try (cursor) {
            returned += drain(cursor, first, alarm);
          }
        } else {
          first.put(out.name(), plain(value));
        }
      }
    }
    mostRows = Math.max(mostRows, returned);
    if (returned > BATCH) {
      large.add(sql);
    }
    return new Rows(returned > 0 ? returned : changed, first);
  }

  private long drain(ResultSet rows, Map<String, @Nullable Object> first, Alarm alarm)
      throws SQLException {
    long count = 0;
    while (rows.next()) {
      if (count++ == 0 && first.isEmpty()) {
        ResultSetMetaData columns = rows.getMetaData();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          first.putIfAbsent(columns.getColumnLabel(i), cell(rows, i, columns.getColumnType(i)));
        }
      }
      if (alarm.rang()) {
        throw new SQLTimeoutException();
      }
    }
    return count;
  }

  private @Nullable Object cell(ResultSet row, int column, int type) throws SQLException {
    return switch (type) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.REAL,
          Types.FLOAT,
          Types.BOOLEAN,
          Types.BIT,
          Types.BINARY,
          Types.VARBINARY ->
          plain(row.getObject(column));
      case Types.DOUBLE -> {
        String text = row.getString(column);
        yield postgres && text != null && Money.isMoney(text)
            ? Money.read(text)
            : plain(row.getObject(column));
      }
      default -> row.getString(column);
    };
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return value;
    }
    return value instanceof byte[] bytes
        ? "\\x" + HexFormat.of().formatHex(bytes)
        : value.toString();
  }
}
