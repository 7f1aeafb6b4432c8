package dev.proofload.jdbc;

import dev.proofload.spi.Instruments;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** One open connection, with its prepared statements and its transaction. */
final class Link {
  private static final int MOST_STATEMENTS = 256;

  final Alarm alarm;
  private final Connection connection;
  private final @Nullable BaseConnection postgres;
  private final LinkedHashMap<String, Prepared> statements = new LinkedHashMap<>(16, 0.75f, true);
  private final LargeQueries large;
  private volatile boolean broken;

  Link(Database database, Instruments clock, LargeQueries large) throws SQLException {
    this.large = large;
    connection = database.connect();
    postgres = connection instanceof BaseConnection base ? base : null;
    alarm = new Alarm(connection, clock, database.timeout());
  }

  boolean broken() {
    return broken;
  }

  /** The statement, if it can take these values with no further word with the server. */
  @Nullable Prepared ready(String sql, @Nullable Object[] values) {
    Prepared known = statements.get(sql);
    return known == null || known.binder.mustDescribe(values) ? null : known;
  }

  Prepared prepare(String sql, @Nullable Object[] values, long now) throws SQLException {
    Prepared prepared = statements.get(sql);
    if (prepared == null) {
      if (statements.size() == MOST_STATEMENTS) {
        statements.pollFirstEntry().getValue().statement.close();
      }
      boolean call = sql.stripLeading().startsWith("{");
      for (Object value : values) {
        call |= value instanceof Out;
      }
      prepared =
          new Prepared(
              call ? connection.prepareCall(sql) : connection.prepareStatement(sql),
              sql,
              postgres != null,
              large);
      statements.put(sql, prepared);
    }
    if (prepared.binder.mustDescribe(values)) {
      alarm.watch(prepared.statement, now);
      try {
        prepared.binder.describe();
      } finally {
        alarm.rest();
      }
    }
    return prepared;
  }

  Rows execute(Prepared prepared, @Nullable Object[] values, long start) throws SQLException {
    // PostgreSQL's driver holds a whole result unless it is in a transaction. That costs a round
    // trip, which queries that have proved small are spared.
    boolean inBatches = prepared.mayBeLarge();
    boolean wrap = postgres != null && inBatches && connection.getAutoCommit();
    alarm.watch(prepared.statement, start);
    try {
      prepared.binder.bind(values);
      if (wrap) {
        begin();
      }
      Rows rows = prepared.execute(values, inBatches, alarm);
      if (wrap) {
        connection.setAutoCommit(true);
      }
      return rows;
    } finally {
      alarm.rest();
    }
  }

  void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  void commit(long start) throws SQLException {
    if (aborted()) { // PostgreSQL would roll back and call that a success.
      throw new SQLException("A statement failed, so the transaction cannot commit.", "25P02");
    }
    alarm.watch(null, start);
    try {
      connection.commit();
      connection.setAutoCommit(true);
    } finally {
      alarm.rest();
    }
  }

  /** Leaves the connection with no transaction, or else closed. */
  void rollBack(long now) {
    alarm.watch(null, now);
    try {
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      } else if (aborted()) {
        try (Statement statement = connection.createStatement()) {
          statement.execute("rollback");
        }
      }
    } catch (SQLException e) {
      drop();
    } finally {
      alarm.rest();
    }
  }

  /** Drops the connection if this error means that it is lost. */
  void note(SQLException error) {
    try {
      cancelIfInterrupted();
      if (String.valueOf(error.getSQLState()).startsWith("08") || connection.isClosed()) {
        drop();
      }
    } catch (SQLException e) {
      drop();
    }
  }

  /** An interrupt closes a virtual thread's socket, which a busy server does not notice. */
  private void cancelIfInterrupted() throws SQLException {
    if (postgres != null && Thread.interrupted()) {
      try {
        postgres.getQueryExecutor().sendQueryCancel();
      } finally {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean aborted() {
    return postgres != null && postgres.getTransactionState() == TransactionState.FAILED;
  }

  private void drop() {
    broken = true;
    alarm.abort();
  }

  /** Any thread may close it. */
  void close() throws SQLException {
    broken = true;
    alarm.cancel();
    connection.close();
  }
}
