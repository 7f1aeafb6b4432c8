package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Origin;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import java.nio.channels.ClosedChannelException;

/** An open connection, and the last handler of its channel. */
abstract class OpenConnection extends ChannelInboundHandlerAdapter implements PooledConnection {
  final ConnectionPool pool;
  final Channel channel;
  final Origin origin;
  final Route route;

  /** Whether the server has dealt with a request on it, and so may have closed it since. */
  private boolean reused;

  private long lastActiveAt;
  private long resumedAt;

  /** How long it was idle before the requests under way; 0 once the server has answered one. */
  private long idleNanos;

  OpenConnection(ConnectionPool pool, Channel channel, Origin origin, Route route) {
    this.pool = pool;
    this.channel = channel;
    this.origin = origin;
    this.route = route;
  }

  /** Adds its handlers to the channel. */
  abstract void installHandlers();

  /** Fails or retries the exchanges that were under way when the connection broke. */
  abstract void failExchanges(Failure failure);

  @SuppressWarnings("ReferenceEquality") // Nearly always the same objects, so try that first.
  final boolean matchesRoute(HttpExchange exchange) {
    Origin to = exchange.origin();
    return (origin == to || origin.equals(to))
        && (route == exchange.route || route.equals(exchange.route));
  }

  /** Notes that the server has dealt with a request. */
  final void recordResponse(long now) {
    if (idleNanos >= IdleTimeoutEstimate.MIN_IDLE_NANOS) {
      pool.transport.idleTimeout(origin).recordSurvived(idleNanos);
    }
    recordActivity(now);
  }

  /** The same for a refusal or a notice of closing, which may be the idle timeout at work. */
  final void recordActivity(long now) {
    reused = true;
    lastActiveAt = now;
    idleNanos = 0;
  }

  @Override
  public final boolean tryReuse() {
    if (!reused || !idle()) {
      return true;
    }
    resumedAt = pool.now();
    long idle = resumedAt - lastActiveAt;
    if (idle >= IdleTimeoutEstimate.MIN_IDLE_NANOS) {
      if (!pool.transport.idleTimeout(origin).allowsReuse(idle)) {
        if (!pool.transport.keepAsIdleProbe(origin, channel)) {
          close();
        }
        return false;
      }
      pool.transport.releaseIdleProbe(origin, channel);
    }
    idleNanos = idle;
    return true;
  }

  /** Fails an exchange, unless it only crossed the server's closing of an idle connection. */
  final void retryOrFail(HttpExchange exchange, Failure failure) {
    long now = pool.now();
    boolean closed =
        failure.kind().equals(NetworkErrors.CLOSED) || failure.kind().equals(NetworkErrors.RESET);
    if (closed
        && !exchange.gotFirstByte
        && pool.transport.idleTimeout(origin).explainsClose(idleNanos, now - resumedAt)) {
      pool.retry(exchange, failure);
    } else {
      pool.finish(exchange, failure, now);
    }
  }

  @Override
  public final boolean fresh() {
    return !reused;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
  public final void close() {
    pool.remove(this);
    channel.close();
  }

  final void closeWithError(Throwable error) {
    pool.remove(this);
    if (!idle()) {
      failExchanges(NetworkErrors.toFailure(error, origin.address()));
    }
    close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closeWithError(new ClosedChannelException());
  }

  /**
   * A server may end TLS and then wait for the client to close, which the JDK's engine does not.
   */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public final void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslCloseCompletionEvent ended && ended.isSuccess()) {
      context.close();
    }
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    closeWithError(error);
  }
}
