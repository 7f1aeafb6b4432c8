package dev.proofload.jdbc;

import dev.proofload.spi.ProtocolContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** One open connection, with its prepared statements and its transaction. */
final class JdbcConnection {
  private static final int MAX_STATEMENTS = 256;

  final StatementTimeout timeout;
  private final Connection connection;
  private final @Nullable BaseConnection postgres;
  private final LinkedHashMap<String, CachedStatement> statements =
      new LinkedHashMap<>(16, 0.75f, true);
  private final LargeQueries largeQueries;
  private volatile boolean broken;

  JdbcConnection(Database database, ProtocolContext context, LargeQueries largeQueries)
      throws SQLException {
    this.largeQueries = largeQueries;
    connection = database.connect();
    postgres = connection instanceof BaseConnection base ? base : null;
    timeout = new StatementTimeout(connection, context, database.timeout());
  }

  boolean broken() {
    return broken;
  }

  /** The statement, if it can take these values with no further word with the server. */
  @Nullable CachedStatement cached(String sql, @Nullable Object[] values) {
    CachedStatement known = statements.get(sql);
    return known == null || known.binder.mustDescribe(values) ? null : known;
  }

  CachedStatement prepare(String sql, @Nullable Object[] values, long now) throws SQLException {
    CachedStatement prepared = statements.get(sql);
    if (prepared == null) {
      if (statements.size() == MAX_STATEMENTS) {
        statements.pollFirstEntry().getValue().statement.close();
      }
      boolean call = sql.stripLeading().startsWith("{");
      for (Object value : values) {
        call |= value instanceof Out;
      }
      prepared =
          new CachedStatement(
              call ? connection.prepareCall(sql) : connection.prepareStatement(sql),
              sql,
              postgres != null,
              largeQueries);
      statements.put(sql, prepared);
    }
    if (prepared.binder.mustDescribe(values)) {
      timeout.start(prepared.statement, now);
      try {
        prepared.binder.describe();
      } finally {
        timeout.stop();
      }
    }
    return prepared;
  }

  Rows execute(CachedStatement prepared, @Nullable Object[] values, long start)
      throws SQLException {
    // PostgreSQL's driver holds a whole result unless it is in a transaction. That costs a round
    // trip, which queries that have proved small are spared.
    boolean inBatches = prepared.mayBeLarge();
    boolean wrap = postgres != null && inBatches && connection.getAutoCommit();
    timeout.start(prepared.statement, start);
    try {
      prepared.binder.bind(values);
      if (wrap) {
        begin();
      }
      Rows rows = prepared.execute(values, inBatches, timeout);
      if (wrap) {
        connection.setAutoCommit(true);
      }
      return rows;
    } finally {
      timeout.stop();
    }
  }

  void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  void commit(long start) throws SQLException {
    if (transactionFailed()) { // PostgreSQL would roll back and call that a success.
      throw new SQLException("A statement failed, so the transaction cannot commit.", "25P02");
    }
    timeout.start(null, start);
    try {
      connection.commit();
      connection.setAutoCommit(true);
    } finally {
      timeout.stop();
    }
  }

  /** Leaves the connection with no transaction, or else closed. */
  void rollBack(long now) {
    timeout.start(null, now);
    try {
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      } else if (transactionFailed()) {
        try (Statement statement = connection.createStatement()) {
          statement.execute("rollback");
        }
      }
    } catch (SQLException e) {
      drop();
    } finally {
      timeout.stop();
    }
  }

  /** Drops the connection if this error means that it is lost. */
  void dropIfLost(SQLException error) {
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

  private boolean transactionFailed() {
    return postgres != null && postgres.getTransactionState() == TransactionState.FAILED;
  }

  private void drop() {
    broken = true;
    timeout.abort();
  }

  /** Any thread may close it. */
  void close() throws SQLException {
    broken = true;
    timeout.cancel();
    connection.close();
  }
}
