package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection: many exchanges at once. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches troubled().
final class Http2 extends Link {
  /** The fewest streams that RFC 9113 advises a server to allow. */
  private static final int ASSUMED_STREAMS = 100;

  private final IntObjectMap<Exchange> streams = new IntObjectHashMap<>(2);

  /** Those that wait for the server to say how many streams it allows. */
  private final List<Exchange> held = new ArrayList<>(0);

  private final Meter meter = new Meter();
  private final Http2ConnectionHandler codec = Http2Codec.of(new Frames(), this::troubled);
  private boolean greeted;
  private boolean retired;
  private boolean flushing;

  Http2(Pool pool, Channel channel, Origin origin, Route route) {
    super(pool, channel, origin, route);
  }

  @Override
  void install() {
    channel.pipeline().addLast(meter, codec, this);
  }

  @Override
  public boolean takes(Exchange exchange) {
    return !retired && leadsTo(exchange) && codec.connection().local().canOpenStream();
  }

  @Override
  public boolean idle() {
    return streams.isEmpty() && held.isEmpty();
  }

  @Override
  public void start(Exchange exchange) {
    exchange.connection = this;
    // A second try is the last, so it takes no chances.
    if (!greeted && (exchange.retried || streams.size() >= ASSUMED_STREAMS)) {
      held.add(exchange);
    } else {
      send(exchange);
    }
    flushSoon();
  }

  private void send(Exchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    int id = codec.connection().local().incrementAndGetNextStreamId();
    retired |= id >= Integer.MAX_VALUE - 2;
    streams.put(id, exchange);
    Message message = exchange.message;
    boolean bare = message.length() == 0;
    Http2Headers headers = Http2Codec.headers(message);
    codec.encoder().writeHeaders(context, id, headers, 0, bare, context.newPromise());
    if (!bare) {
      Upload.Sink sink =
          (slice, last) -> {
            ChannelFuture write =
                codec.encoder().writeData(context, id, slice, 0, last, context.newPromise());
            flushSoon();
            return write;
          };
      new Upload(message.body(), sink).run();
    }
  }

  /** The requests that already wait for the loop go out in the same system call. */
  private void flushSoon() {
    if (!flushing) {
      flushing = true;
      pool.later(
          () -> {
            flushing = false;
            channel.flush();
          });
    }
  }

  private List<Exchange> takeHeld() {
    List<Exchange> all = List.copyOf(held);
    held.clear();
    return all;
  }

  private @Nullable Exchange take(int id) {
    Exchange exchange = streams.remove(id);
    if (exchange != null) {
      meter.charge(exchange);
    }
    return exchange;
  }

  private void finish(int id, @Nullable Failure failure) {
    Exchange exchange = take(id);
    if (exchange != null) {
      long now = pool.now();
      answered(now);
      pool.finish(exchange, failure, now);
      closeIfDrained();
    }
  }

  /** The server says that it never acted on the request, so even a POST may go again. */
  private void refused(@Nullable Exchange exchange) {
    if (exchange != null) {
      heardFrom(pool.now());
      pool.retry(exchange, new Failure("stream refused", origin.address() + " refused it twice"));
    }
  }

  private void closeIfDrained() {
    if (retired && idle()) {
      pool.later(this::close);
    }
  }

  private List<Integer> ids() {
    return streams.keySet().stream().sorted().toList();
  }

  private void troubled(Throwable trouble) {
    Failure failure = Troubles.of(trouble, origin.address());
    if (trouble instanceof Http2Exception.StreamException stream) {
      finish(stream.streamId(), failure);
    } else {
      pool.remove(this);
      broken(failure);
    }
  }

  @Override
  void broken(Failure failure) {
    takeHeld().forEach(exchange -> pool.finish(exchange, failure, pool.now()));
    for (int id : ids()) {
      Exchange exchange = take(id);
      if (exchange != null) {
        lost(exchange, failure);
      }
    }
  }

  @Override
  public void abandon(Exchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    held.remove(exchange);
    for (int id : ids()) {
      if (streams.get(id) == exchange && take(id) != null && !idle()) {
        codec.resetStream(context, id, Http2Error.CANCEL.code(), context.newPromise());
        flushSoon();
      }
    }
    // It may be dead, and the next requests should not wait to find out.
    retired |= !meter.heardSinceAsked();
    if (idle()) {
      close();
    }
  }

  private final class Frames extends Http2FrameAdapter {
    @Override
    public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) {
      greeted = true;
      // A server that allows no stream would otherwise be dialled again and again.
      boolean shut = codec.connection().local().maxActiveStreams() == 0;
      takeHeld().forEach(shut ? Http2.this::refused : pool::dispatch);
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext context,
        int id,
        Http2Headers headers,
        int dependency,
        short weight,
        boolean exclusive,
        int padding,
        boolean last) {
      onHeadersRead(context, id, headers, padding, last);
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext context, int id, Http2Headers headers, int padding, boolean last) {
      Exchange exchange = streams.get(id);
      if (exchange != null && exchange.reply == null) {
        exchange.answered = true;
        Http2Head head = new Http2Head(headers);
        if (head.status() >= 200 && head.status() < 1000) {
          exchange.firstByteAt = pool.now();
          exchange.reply = new Reply(head, exchange.bodyLimit);
        }
      }
      if (exchange != null && last) {
        finish(id, flaw(exchange));
      }
    }

    @Override
    public int onDataRead(
        ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean last) {
      int length = data.readableBytes();
      Exchange exchange = streams.get(id);
      if (exchange != null && exchange.reply != null) {
        exchange.reply.append(data, length);
      }
      if (exchange != null && last) {
        finish(id, flaw(exchange));
      }
      return length + padding;
    }

    /** What is wrong with a reply that has ended. Netty checks the length only of requests. */
    private @Nullable Failure flaw(Exchange exchange) {
      Reply reply = exchange.reply;
      if (reply == null) {
        return new Failure("bad reply", origin.address() + " sent no status");
      }
      long declared = reply.head().length();
      boolean cut =
          declared >= 0
              && declared != reply.size()
              && !exchange.message.method().equals("HEAD")
              && reply.status() != 204
              && reply.status() != 304;
      return cut
          ? new Failure("reply cut short", origin.address() + " ended its reply too soon")
          : null;
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int id, long code) {
      if (code == Http2Error.REFUSED_STREAM.code()) {
        refused(take(id));
      } else {
        finish(id, new Failure("stream reset", origin.address() + ": " + Http2Error.valueOf(code)));
      }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext context, int last, long code, ByteBuf debug) {
      retired = true;
      for (int id : ids()) {
        Exchange unseen = id > last ? take(id) : null;
        if (unseen != null) {
          // A server that retires its connections is getting on, so this uses up no try.
          unseen.retried &= last == 0;
          refused(unseen);
        }
      }
      if (last != Integer.MAX_VALUE && !streams.isEmpty()) {
        heardFrom(pool.now()); // It has taken the remaining requests, so they must not go again.
      }
      closeIfDrained();
    }
  }
}
