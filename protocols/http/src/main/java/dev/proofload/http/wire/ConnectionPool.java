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
public final class ConnectionPool {
  private static final int MAX_CONNECTIONS = 128;

  final LoopTransport transport;
  private final EventLoop loop;
  private final LongSupplier clock;
  private final List<PooledConnection> connections = new ArrayList<>(1);

  /** The head of a linked list of open exchanges, so that removing one takes constant time. */
  private @Nullable HttpExchange newest;

  // One timer serves every exchange. It stays set when they end, so most never touch it.
  private @Nullable Future<?> timer;
  private long timerAt;

  public ConnectionPool(LoopTransport transport, LongSupplier clock) {
    this.transport = transport;
    this.loop = transport.loop;
    this.clock = clock;
  }

  public void submit(HttpExchange exchange) {
    loop.execute(
        () -> {
          addInFlight(exchange);
          scheduleTimeout(exchange.deadline);
          dispatch(exchange);
        });
  }

  /** Gives up on an exchange, so that its reply can never be taken for another's. */
  public void cancel(HttpExchange exchange) {
    runOnLoop(() -> abandon(exchange, new Failure("cancelled", "Its user stopped waiting")));
  }

  /** Closes the connections that wait for a request. */
  public void closeIdle() {
    runOnLoop(
        () ->
            List.copyOf(connections).stream()
                .filter(PooledConnection::idle)
                .forEach(PooledConnection::close));
  }

  /** Ends a stream, whether or not it has opened yet. */
  public void close(StreamInbox<?> inbox) {
    runOnLoop(inbox::close);
  }

  public void close() {
    runOnLoop(
        () -> {
          Failure closed = new Failure("cancelled", "Its session was closed");
          inFlight().forEach(exchange -> abandon(exchange, closed));
          List.copyOf(connections).forEach(PooledConnection::close);
          cancelTimer();
        });
  }

  void runOnLoop(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException stopped) {
      // A loop that has stopped has closed its connections, so there is nothing left to do.
    }
  }

  long now() {
    return clock.getAsLong();
  }

  void dispatch(HttpExchange exchange) {
    dispatch(exchange, true);
  }

  /** With {@code mayJoin}, it may wait for a connection that is being opened for another. */
  void dispatch(HttpExchange exchange, boolean mayJoin) {
    // A second try gets a new connection: the others may have gone stale as well.
    for (int i = 0; i < connections.size(); i++) {
      PooledConnection connection = connections.get(i);
      if ((mayJoin || connection instanceof OpenConnection)
          && (!exchange.retried || connection.fresh())
          && connection.accepts(exchange)) {
        if (connection.tryReuse()) {
          connection.start(exchange);
          return;
        } else if (!connections.contains(connection)) {
          i--; // It closed itself.
        }
      }
    }
    connect(exchange);
  }

  private void connect(HttpExchange exchange) {
    if (connections.size() >= MAX_CONNECTIONS) {
      connections.stream()
          .filter(PooledConnection::idle)
          .findFirst()
          .ifPresent(PooledConnection::close);
    }
    Connector connector = new Connector(this, exchange);
    connections.add(connector);
    connector.begin(exchange);
  }

  /** Open connections go ahead of those that are being made. */
  void add(OpenConnection link) {
    connections.addFirst(link);
  }

  void remove(PooledConnection connection) {
    connections.remove(connection);
  }

  void finish(HttpExchange exchange, @Nullable Failure failure, long now) {
    if (!exchange.done()) {
      removeInFlight(exchange);
      exchange.finish(failure, now);
    }
  }

  void retry(HttpExchange exchange, Failure otherwise) {
    if (exchange.retried || exchange.done() || loop.isShuttingDown()) {
      finish(exchange, otherwise, now());
    } else {
      exchange.retried = true;
      exchange.retries++;
      dispatch(exchange);
    }
  }

  private void addInFlight(HttpExchange exchange) {
    exchange.older = newest;
    if (newest != null) {
      newest.newer = exchange;
    }
    newest = exchange;
  }

  private void removeInFlight(HttpExchange exchange) {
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
  private List<HttpExchange> inFlight() {
    List<HttpExchange> open = new ArrayList<>();
    for (HttpExchange exchange = newest; exchange != null; exchange = exchange.older) {
      open.add(exchange);
    }
    return open.reversed();
  }

  private void abandon(HttpExchange exchange, Failure failure) {
    PooledConnection connection = exchange.connection;
    if (connection != null) {
      connection.abandon(exchange);
    }
    finish(exchange, failure, now());
  }

  private void scheduleTimeout(long deadline) {
    if (timer == null || deadline - timerAt < 0) {
      cancelTimer();
      timerAt = deadline;
      timer = loop.schedule(this::timeOutExpired, deadline - now(), TimeUnit.NANOSECONDS);
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  private void timeOutExpired() {
    timer = null;
    long now = now();
    for (HttpExchange exchange : inFlight()) {
      if (exchange.deadline - now > 0) {
        scheduleTimeout(exchange.deadline);
        continue;
      }
      String missing =
          exchange.connection instanceof Connector
              ? "No connection to %s"
              : exchange.gotFirstByte ? "No end to the reply from %s" : "No reply from %s";
      abandon(
          exchange,
          Failure.timeout(missing.formatted(exchange.origin().address()) + " within the timeout"));
    }
  }
}
