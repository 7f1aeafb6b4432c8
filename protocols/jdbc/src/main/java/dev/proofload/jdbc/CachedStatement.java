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
final class CachedStatement {
  /** How many rows are fetched at a time. */
  private static final int FETCH_SIZE = 1000;

  private static final Pattern QUERY =
      Pattern.compile("(?is)(?:[\\s(]|--[^\\n]*+|/\\*.*?\\*/)*+(?:select|with|table|values)\\b");

  final PreparedStatement statement;
  final ParameterBinder binder;
  private final String sql;
  private final boolean postgres;
  private final boolean isQuery;
  private final LargeQueries largeQueries;
  private long maxRowsSeen = -1;

  CachedStatement(
      PreparedStatement statement, String sql, boolean postgres, LargeQueries largeQueries) {
    this.statement = statement;
    this.binder = new ParameterBinder(statement, postgres);
    this.sql = sql;
    this.postgres = postgres;
    this.largeQueries = largeQueries;
    this.isQuery = QUERY.matcher(sql).lookingAt();
  }

  /** Whether this is a query that has not yet run here, or that gave anyone more than a batch. */
  boolean mayBeLarge() {
    return isQuery && (maxRowsSeen < 0 || maxRowsSeen > FETCH_SIZE || largeQueries.contains(sql));
  }

  /** Runs the statement and reads every row of every result, keeping the first. */
  Rows execute(@Nullable Object[] values, boolean inBatches, StatementTimeout timeout)
      throws SQLException {
    statement.setFetchSize(inBatches ? FETCH_SIZE : 0);
    Map<String, @Nullable Object> first = new LinkedHashMap<>();
    long returned = 0;
    long changed = 0;
    for (boolean hasRows = statement.execute(); ; hasRows = statement.getMoreResults()) {
      if (hasRows) {
        try (ResultSet rows = statement.getResultSet()) {
          returned += readRows(rows, first, timeout);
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
            returned += readRows(cursor, first, timeout);
          }
        } else {
          first.put(out.name(), toValue(value));
        }
      }
    }
    maxRowsSeen = Math.max(maxRowsSeen, returned);
    if (returned > FETCH_SIZE) {
      largeQueries.add(sql);
    }
    return new Rows(returned > 0 ? returned : changed, first);
  }

  private long readRows(
      ResultSet rows, Map<String, @Nullable Object> first, StatementTimeout timeout)
      throws SQLException {
    long count = 0;
    while (rows.next()) {
      if (count++ == 0 && first.isEmpty()) {
        ResultSetMetaData columns = rows.getMetaData();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          first.putIfAbsent(columns.getColumnLabel(i), cell(rows, i, columns.getColumnType(i)));
        }
      }
      if (timeout.expired()) {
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
          toValue(row.getObject(column));
      case Types.DOUBLE -> {
        String text = row.getString(column);
        yield postgres && text != null && PgMoney.isMoney(text)
            ? PgMoney.read(text)
            : toValue(row.getObject(column));
      }
      default -> row.getString(column);
    };
  }

  private static @Nullable Object toValue(@Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return value;
    }
    return value instanceof byte[] bytes
        ? "\\x" + HexFormat.of().formatHex(bytes)
        : value.toString();
  }
}
