package dev.proofload.http.wire;

import dev.proofload.Failure;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One user's connections and the exchanges on them. The public methods may be called from any
 * thread; all else happens on the loop, so nothing here is locked.
 */
public final class Pool {
  private static final int MOST_CONNECTIONS = 128;

  final EventLoop loop;
  final ChannelFactory<? extends Channel> sockets;
  private final LongSupplier clock;
  private final List<Connection> connections = new ArrayList<>(1);
  private final List<Exchange> open = new ArrayList<>(1);

  // One timer serves every exchange. It stays set when they end, so most never touch it.
  private @Nullable Future<?> alarm;
  private long alarmAt;

  public Pool(EventLoop loop, ChannelFactory<? extends Channel> sockets, LongSupplier clock) {
    this.loop = loop;
    this.sockets = sockets;
    this.clock = clock;
  }

  public void submit(Exchange exchange) {
    loop.execute(
        () -> {
          open.add(exchange);
          watch(exchange.deadline);
          dispatch(exchange);
        });
  }

  /** Gives up on an exchange, so that its reply can never be taken for another's. */
  public void cancel(Exchange exchange) {
    later(() -> abandon(exchange, new Failure("cancelled", "Its user stopped waiting")));
  }

  /** Closes the connections that wait for a request. */
  public void closeIdle() {
    later(
        () ->
            List.copyOf(connections).stream().filter(Connection::idle).forEach(Connection::close));
  }

  /** Ends a stream, whether or not it has opened yet. */
  public void close(Inbox<?> inbox) {
    later(inbox::close);
  }

  public void close() {
    later(
        () -> {
          Failure closed = new Failure("cancelled", "Its session was closed");
          List.copyOf(open).forEach(exchange -> abandon(exchange, closed));
          List.copyOf(connections).forEach(Connection::close);
          disarm();
        });
  }

  void later(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException stopped) {
      // A loop that has stopped has closed its connections, so there is nothing left to do.
    }
  }

  long now() {
    return clock.getAsLong();
  }

  void dispatch(Exchange exchange) {
    // A second try gets a new connection: the others may have gone stale as well.
    for (int i = 0; i < connections.size() && !exchange.retried; i++) {
      Connection connection = connections.get(i);
      if (connection.takes(exchange)) {
        connection.start(exchange);
        return;
      }
    }
    dial(exchange);
  }

  void dial(Exchange exchange) {
    if (connections.size() >= MOST_CONNECTIONS) {
      connections.stream().filter(Connection::idle).findFirst().ifPresent(Connection::close);
    }
    Dial dial = new Dial(this, exchange);
    connections.add(dial);
    dial.begin(exchange);
  }

  void add(Connection connection) {
    connections.add(connection);
  }

  void remove(Connection connection) {
    connections.remove(connection);
  }

  void finish(Exchange exchange, @Nullable Failure failure, long now) {
    if (open.remove(exchange)) {
      exchange.finish(failure, now);
    }
  }

  /** Sends an exchange again if it only lost the race with a server closing an idle connection. */
  void lost(Exchange exchange, Failure failure, boolean reused) {
    boolean stale = failure.kind().equals(Troubles.CLOSED) || failure.kind().equals(Troubles.RESET);
    if (stale && reused && !exchange.answered && exchange.message.idempotent()) {
      retry(exchange, failure);
    } else {
      finish(exchange, failure, now());
    }
  }

  void retry(Exchange exchange, Failure otherwise) {
    if (exchange.retried || exchange.done() || loop.isShuttingDown()) {
      finish(exchange, otherwise, now());
    } else {
      exchange.retried = true;
      exchange.retries++;
      dispatch(exchange);
    }
  }

  private void abandon(Exchange exchange, Failure failure) {
    Connection connection = exchange.connection;
    if (connection != null) {
      connection.abandon(exchange);
    }
    finish(exchange, failure, now());
  }

  private void watch(long deadline) {
    if (alarm == null || deadline - alarmAt < 0) {
      disarm();
      alarmAt = deadline;
      alarm = loop.schedule(this::expire, deadline - now(), TimeUnit.NANOSECONDS);
    }
  }

  private void disarm() {
    if (alarm != null) {
      alarm.cancel(false);
      alarm = null;
    }
  }

  private void expire() {
    alarm = null;
    long now = now();
    for (Exchange exchange : List.copyOf(open)) {
      if (exchange.deadline - now > 0) {
        watch(exchange.deadline);
        continue;
      }
      String missing =
          exchange.connection instanceof Dial
              ? "No connection to %s"
              : exchange.answered ? "No end to the reply from %s" : "No reply from %s";
      abandon(
          exchange,
          Failure.timeout(missing.formatted(exchange.origin().address()) + " within the timeout"));
    }
  }
}
