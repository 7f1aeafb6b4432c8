package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Origin;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.channels.ClosedChannelException;

/** An open connection, and the last handler of its channel. */
abstract class Link extends ChannelInboundHandlerAdapter implements Connection {
  final Pool pool;
  final Channel channel;
  final Origin origin;
  final Route route;

  /** Whether the server has dealt with a request on it, and so may have closed it since. */
  boolean reused;

  Link(Pool pool, Channel channel, Origin origin, Route route) {
    this.pool = pool;
    this.channel = channel;
    this.origin = origin;
    this.route = route;
  }

  /** Adds its handlers to the channel. */
  abstract void install();

  /** Settles the exchanges that were under way when the connection broke. */
  abstract void broken(Failure failure);

  @SuppressWarnings("ReferenceEquality") // Nearly always the same objects, so try that first.
  final boolean leadsTo(Exchange exchange) {
    Origin to = exchange.origin();
    return (origin == to || origin.equals(to))
        && (route == exchange.route || route.equals(exchange.route));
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

  final void breakOff(Throwable trouble) {
    pool.remove(this);
    if (!idle()) {
      broken(Troubles.of(trouble, origin.address()));
    }
    close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    breakOff(new ClosedChannelException());
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable trouble) {
    breakOff(trouble);
  }
}
