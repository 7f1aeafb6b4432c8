package dev.proofload.jdbc;

import dev.proofload.spi.Instruments;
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
final class Alarm {
  private static final Duration TO_OBEY = Duration.ofSeconds(2);

  private final Connection connection;
  private final Instruments clock;
  private final long timeout;

  // Guarded by this.
  private @Nullable Statement running;
  private long deadline = Instruments.NEVER;
  private boolean armed;

  private volatile boolean rang;

  Alarm(Connection connection, Instruments clock, Duration timeout) {
    this.connection = connection;
    this.clock = clock;
    this.timeout = timeout.toNanos();
  }

  /** Watches work that began at {@code start}. A commit has no statement to cancel. */
  synchronized void watch(@Nullable Statement statement, long start) {
    running = statement;
    deadline = start + timeout;
    rang = false;
    if (!armed) {
      armed = true;
      after(timeout, this::check);
    }
  }

  synchronized void rest() {
    running = null;
    deadline = Instruments.NEVER;
  }

  boolean rang() {
    return rang;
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
      armed = due != Instruments.NEVER && clock.now() < due;
      if (armed) {
        after(due - clock.now(), this::check);
      }
      if (armed || due == Instruments.NEVER) {
        return;
      }
      rang = true;
      after(TO_OBEY.toNanos(), () -> abortIfStillAt(due));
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

  private static void after(long nanos, Runnable task) {
    CompletableFuture.delayedExecutor(
            nanos, TimeUnit.NANOSECONDS, due -> Thread.ofPlatform().daemon().start(due))
        .execute(task);
  }
}
