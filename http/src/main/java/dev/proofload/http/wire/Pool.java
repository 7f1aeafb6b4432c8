package dev.proofload.http.wire;

import dev.proofload.Failure;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The connections of a user, or of users who share them, and their exchanges. The public methods
 * may be called from any thread; all else happens on the loop, so nothing here is locked.
 */
public final class Pool {
  private static final int MOST_CONNECTIONS = 128;

  final Transport transport;
  private final EventLoop loop;
  private final LongSupplier clock;
  private final List<Connection> connections = new ArrayList<>(1);

  /** The open exchanges are a chain from this one, so that any of thousands can leave at once. */
  private @Nullable Exchange newest;

  // One timer serves every exchange. It stays set when they end, so most never touch it.
  private @Nullable Future<?> alarm;
  private long alarmAt;

  public Pool(Transport transport, LongSupplier clock) {
    this.transport = transport;
    this.loop = transport.loop;
    this.clock = clock;
  }

  public void submit(Exchange exchange) {
    loop.execute(
        () -> {
          chain(exchange);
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
          open().forEach(exchange -> abandon(exchange, closed));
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
    dispatch(exchange, true);
  }

  /** With {@code mayJoin}, it may wait for a connection that another exchange is having made. */
  void dispatch(Exchange exchange, boolean mayJoin) {
    // A second try gets a new connection: the others may have gone stale as well.
    for (int i = 0; i < connections.size(); i++) {
      Connection connection = connections.get(i);
      if ((mayJoin || connection instanceof Link)
          && (!exchange.retried || connection.fresh())
          && connection.takes(exchange)) {
        if (connection.resume()) {
          connection.start(exchange);
          return;
        } else if (!connections.contains(connection)) {
          i--; // It closed itself.
        }
      }
    }
    dial(exchange);
  }

  private void dial(Exchange exchange) {
    if (connections.size() >= MOST_CONNECTIONS) {
      connections.stream().filter(Connection::idle).findFirst().ifPresent(Connection::close);
    }
    Dial dial = new Dial(this, exchange);
    connections.add(dial);
    dial.begin(exchange);
  }

  /** Open connections go ahead of those that are being made. */
  void add(Link link) {
    connections.addFirst(link);
  }

  void remove(Connection connection) {
    connections.remove(connection);
  }

  void finish(Exchange exchange, @Nullable Failure failure, long now) {
    if (!exchange.done()) {
      unchain(exchange);
      exchange.finish(failure, now);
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

  private void chain(Exchange exchange) {
    exchange.older = newest;
    if (newest != null) {
      newest.newer = exchange;
    }
    newest = exchange;
  }

  private void unchain(Exchange exchange) {
    if (exchange.older != null) {
      exchange.older.newer = exchange.newer;
    }
    if (exchange.newer != null) {
      exchange.newer.older = exchange.older;
    } else {
      newest = exchange.older;
    }
    exchange.older = null;
    exchange.newer = null;
  }

  /** A copy, the oldest first. */
  private List<Exchange> open() {
    List<Exchange> open = new ArrayList<>();
    for (Exchange exchange = newest; exchange != null; exchange = exchange.older) {
      open.add(exchange);
    }
    return open.reversed();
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
    for (Exchange exchange : open()) {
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
