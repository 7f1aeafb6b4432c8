package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Head;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection: one exchange at a time. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // A failed write closes the channel, which reports it.
final class Http1 extends Link implements ReplyReader.Listener {
  private final boolean forwarded;
  private final boolean bare;
  private final ReplyReader reader = new ReplyReader(this);
  private @Nullable Exchange exchange;
  private @Nullable Upload upload;
  private @Nullable Inbox<?> inbox;

  private boolean ended;
  private boolean reusable;

  Http1(Pool pool, Channel channel, Origin origin, Route route, boolean forwarded, boolean bare) {
    super(pool, channel, origin, route);
    this.forwarded = forwarded;
    this.bare = bare;
  }

  @Override
  void install() {
    channel.pipeline().addLast(this);
  }

  @Override
  public boolean takes(Exchange next) {
    return idle() && next.inbox == null && leadsTo(next);
  }

  @Override
  public boolean idle() {
    return exchange == null && inbox == null;
  }

  @Override
  public void start(Exchange next) {
    exchange = next;
    next.connection = this;
    Message message = next.message;
    Proxy proxy = route.proxy();
    if (forwarded && proxy != null && !proxy.login().isEmpty()) {
      message =
          message.with(message.fields().orElse("Proxy-Authorization", Fields.basic(proxy.login())));
    }
    reader.expect(message.method().equals("HEAD"));
    RequestWriter writer = pool.transport.writer;
    int length = writer.write(message, forwarded);
    next.sent += length;
    upload =
        RequestWriter.inline(message)
            ? null
            : new Upload(
                message.body(),
                (slice, last) -> {
                  next.sent += next.done() ? 0 : slice.readableBytes();
                  return channel.writeAndFlush(slice);
                });
    Upload rest = upload;
    pool.transport.buffers.send(channel, bare, writer.bytes(), length);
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
        exchange.answered = true;
        exchange.received += bytes.readableBytes();
      } else if (inbox == null) {
        close(); // Nothing was asked, so this is a parting 408 or the like.
        return;
      }
      reader.read(bytes, now);
      settle(bytes, now);
    } finally {
      bytes.release();
    }
  }

  private void settle(ByteBuf rest, long now) {
    Exchange current = exchange;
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
    answered(now);
    boolean unsent = upload != null && !upload.written();
    upload = null;
    if (!reusable || rest.isReadable() || unsent || asksToClose(current.message)) {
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

  private static boolean asksToClose(Message message) {
    return "close".equalsIgnoreCase(message.fields().first("Connection"));
  }

  @Override
  public void head(Head head) {
    if (exchange != null) {
      exchange.firstByteAt = reader.headBeganAt();
      exchange.reply = new Reply(head, exchange.bodyLimit);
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
    } else if (exchange != null && exchange.reply != null) {
      exchange.reply.append(bytes, length);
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
    Exchange current = exchange;
    if (current != null && reader.endsAtClose()) {
      exchange = null;
      pool.finish(current, null, pool.now());
    } else if (inbox != null && reader.endsAtClose()) {
      inbox.complete();
    }
    super.channelInactive(context);
  }

  @Override
  void broken(Failure failure) {
    Exchange current = exchange;
    exchange = null;
    if (inbox != null) {
      inbox.end(failure);
    }
    if (current != null && current.answered && failure.kind().equals(Troubles.CLOSED)) {
      String cut = origin.address() + " closed the connection in the middle of its reply";
      pool.finish(current, new Failure("reply cut short", cut), pool.now());
    } else if (current != null) {
      lost(current, failure);
    }
  }

  @Override
  public void abandon(Exchange unwanted) {
    exchange = null;
    close();
  }
}
