package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.ResponseHead;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection: one exchange at a time. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // A failed write closes the channel, which reports it.
final class Http1ClientConnection extends OpenConnection implements Http1ResponseParser.Listener {
  private final boolean forwarded;
  private final boolean plainHttp1;
  private final Http1ResponseParser parser = new Http1ResponseParser(this);
  private @Nullable HttpExchange exchange;
  private @Nullable BodyUpload upload;
  private @Nullable StreamInbox<?> inbox;

  private boolean ended;
  private boolean reusable;

  Http1ClientConnection(
      ConnectionPool pool,
      Channel channel,
      Origin origin,
      Route route,
      boolean forwarded,
      boolean plainHttp1) {
    super(pool, channel, origin, route);
    this.forwarded = forwarded;
    this.plainHttp1 = plainHttp1;
  }

  @Override
  void installHandlers() {
    channel.pipeline().addLast(this);
  }

  @Override
  public boolean accepts(HttpExchange next) {
    return idle() && next.inbox == null && matchesRoute(next);
  }

  @Override
  public boolean idle() {
    return exchange == null && inbox == null;
  }

  @Override
  public void start(HttpExchange next) {
    exchange = next;
    next.connection = this;
    WireRequest message = next.request;
    ProxyConfig proxy = route.proxy();
    if (forwarded && proxy != null && !proxy.userInfo().isEmpty()) {
      message =
          message.with(
              message
                  .fields()
                  .plusIfAbsent("Proxy-Authorization", HeaderFields.basicAuth(proxy.userInfo())));
    }
    parser.expect(message.method().equals("HEAD"));
    Http1RequestWriter writer = pool.transport.writer;
    int length = writer.write(message, forwarded);
    next.bytesSent += length;
    upload =
        Http1RequestWriter.inlinesBody(message)
            ? null
            : new BodyUpload(
                message.body(),
                (slice, last) -> {
                  next.bytesSent += next.done() ? 0 : slice.readableBytes();
                  return channel.writeAndFlush(slice);
                });
    BodyUpload rest = upload;
    pool.transport.buffers.send(channel, plainHttp1, writer.bytes(), length);
    if (rest != null) {
      rest.run();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object read) {
    ByteBuf bytes = (ByteBuf) read;
    try {
      long now = pool.now();
      if (exchange != null) {
        exchange.gotFirstByte = true;
        exchange.bytesReceived += bytes.readableBytes();
      } else if (inbox == null) {
        close(); // No request is open, so this is a notice of closing such as a 408.
        return;
      }
      parser.read(bytes, now);
      finishIfComplete(bytes, now);
    } finally {
      bytes.release();
    }
  }

  private void finishIfComplete(ByteBuf rest, long now) {
    HttpExchange current = exchange;
    if (current == null || !(ended || inbox != null)) {
      if (ended) {
        endStream();
      }
      return;
    }
    exchange = null;
    if (inbox != null) {
      pool.finish(current, null, now);
      if (ended && !inbox.upgrade(this, rest)) {
        endStream();
      }
      return;
    }
    ended = false;
    recordResponse(now);
    boolean unsent = upload != null && !upload.written();
    upload = null;
    if (!reusable || rest.isReadable() || unsent || asksToClose(current.request)) {
      close();
    }
    pool.finish(current, null, now);
  }

  private void endStream() {
    if (inbox != null) {
      inbox.complete();
    }
    close();
  }

  private static boolean asksToClose(WireRequest message) {
    return "close".equalsIgnoreCase(message.fields().first("Connection"));
  }

  @Override
  public void head(ResponseHead head) {
    if (exchange != null) {
      exchange.firstByteAt = parser.headBeganAt();
      exchange.response = new WireResponse(head, exchange.bodyLimit);
      if (exchange.inbox != null && exchange.inbox.opensOn(head.status())) {
        inbox = exchange.inbox;
        inbox.attach(this);
      }
    }
  }

  @Override
  public void body(ByteBuf bytes, int length) {
    if (inbox != null) {
      inbox.read(bytes.readSlice(length));
    } else if (exchange != null && exchange.response != null) {
      exchange.response.append(bytes, length);
    } else {
      bytes.skipBytes(length);
    }
  }

  @Override
  public void end(boolean keepAlive) {
    ended = true;
    reusable = keepAlive;
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    HttpExchange current = exchange;
    if (current != null && parser.endsAtClose()) {
      exchange = null;
      pool.finish(current, null, pool.now());
    } else if (inbox != null && parser.endsAtClose()) {
      inbox.complete();
    }
    super.channelInactive(context);
  }

  @Override
  void failExchanges(Failure failure) {
    HttpExchange current = exchange;
    exchange = null;
    if (inbox != null) {
      inbox.end(failure);
    }
    if (current != null && current.gotFirstByte && failure.kind().equals(NetworkErrors.CLOSED)) {
      String cut = origin.address() + " closed the connection in the middle of its reply";
      pool.finish(current, new Failure("reply cut short", cut), pool.now());
    } else if (current != null) {
      retryOrFail(current, failure);
    }
  }

  @Override
  public void abandon(HttpExchange unwanted) {
    exchange = null;
    close();
  }
}
