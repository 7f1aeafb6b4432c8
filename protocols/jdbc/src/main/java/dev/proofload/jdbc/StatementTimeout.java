package dev.proofload.jdbc;

import dev.proofload.spi.ProtocolContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Cancels a connection's statement when its time is up, and drops the connection if the server
 * ignores that. JDBC's own timeout has whole seconds only, leaves out the fetching of rows, and
 * costs a timer task per statement; this sets one timer per timeout period.
 */
final class StatementTimeout {
  private static final Duration CANCEL_GRACE = Duration.ofSeconds(2);

  private final Connection connection;
  private final ProtocolContext context;
  private final long timeout;

  // Guarded by this.
  private @Nullable Statement running;
  private long deadline = ProtocolContext.NEVER;
  private boolean scheduled;

  private volatile boolean expired;

  StatementTimeout(Connection connection, ProtocolContext context, Duration timeout) {
    this.connection = connection;
    this.context = context;
    this.timeout = timeout.toNanos();
  }

  /** Watches work that began at {@code start}. A commit has no statement to cancel. */
  synchronized void start(@Nullable Statement statement, long start) {
    running = statement;
    deadline = start + timeout;
    expired = false;
    if (!scheduled) {
      scheduled = true;
      schedule(timeout, this::check);
    }
  }

  synchronized void stop() {
    running = null;
    deadline = ProtocolContext.NEVER;
  }

  boolean expired() {
    return expired;
  }

  /** Tells the server to stop what is running, so that no work outlives its user. */
  void cancel() {
    Statement statement;
    synchronized (this) {
      statement = running;
    }
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException e) {
      abort();
    }
  }

  private void check() {
    synchronized (this) {
      long due = deadline;
      scheduled = due != ProtocolContext.NEVER && context.now() < due;
      if (scheduled) {
        schedule(due - context.now(), this::check);
      }
      if (scheduled || due == ProtocolContext.NEVER) {
        return;
      }
      expired = true;
      schedule(CANCEL_GRACE.toNanos(), () -> abortIfStillAt(due));
    }
    cancel();
  }

  private synchronized void abortIfStillAt(long due) {
    if (deadline == due) {
      abort();
    }
  }

  void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // Nothing else can reach the connection; the end of the run cuts its user.
    }
  }

  private static void schedule(long nanos, Runnable task) {
    CompletableFuture.delayedExecutor(
            nanos, TimeUnit.NANOSECONDS, due -> Thread.ofPlatform().daemon().start(due))
        .execute(task);
  }
}
