package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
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
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An HTTP/2 connection: many exchanges at once. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches onError.
final class Http2 extends Link {
  private static final int WINDOW = 4 << 20;
  private static final Set<String> HTTP1_ONLY =
      Set.of("host", "connection", "keep-alive", "proxy-connection", "upgrade");

  private final IntObjectMap<Exchange> streams = new IntObjectHashMap<>(2);
  private final Http2ConnectionHandler codec = new Codec().make();
  private boolean reused;
  private long sent;
  private long received;

  Http2(Pool pool, Channel channel, Origin origin, Route route) {
    super(pool, channel, origin, route);
  }

  @Override
  void install() {
    channel.pipeline().addLast(new Meter(), codec, this);
  }

  @Override
  public boolean takes(Exchange exchange) {
    return leadsTo(exchange)
        && !codec.connection().goAwayReceived()
        && codec.connection().local().canOpenStream()
        && codec.connection().local().lastStreamCreated() < Integer.MAX_VALUE - 2;
  }

  @Override
  public boolean idle() {
    return streams.isEmpty();
  }

  @Override
  public void start(Exchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    int id = codec.connection().local().incrementAndGetNextStreamId();
    streams.put(id, exchange);
    exchange.connection = this;
    Message message = exchange.message;
    boolean bare = message.body().length() == 0;
    codec.encoder().writeHeaders(context, id, headers(message), 0, bare, context.newPromise());
    if (bare) {
      channel.flush();
      return;
    }
    new Upload(
            message.body(),
            (slice, last) -> {
              ChannelFuture write =
                  codec.encoder().writeData(context, id, slice, 0, last, context.newPromise());
              channel.flush();
              return write;
            })
        .run();
  }

  private Http2Headers headers(Message message) {
    Http2Headers headers =
        new DefaultHttp2Headers(false)
            .method(message.method())
            .scheme(origin.scheme())
            .authority(
                Objects.requireNonNullElse(message.fields().first("Host"), origin.authority()))
            .path(message.url().target());
    message
        .fields()
        .forEach(
            (name, value) -> {
              String lower = name.toLowerCase(Locale.ROOT);
              if (!HTTP1_ONLY.contains(lower)) {
                headers.add(lower, value);
              }
            });
    if (message.declaresLength()) {
      headers.addLong("content-length", message.body().length());
    }
    return headers;
  }

  /** Removes a stream, and gives its exchange the bytes that have passed since the last one. */
  private @Nullable Exchange take(int id) {
    Exchange exchange = streams.remove(id);
    if (exchange != null) {
      exchange.sent += sent;
      exchange.received += received;
      sent = 0;
      received = 0;
    }
    return exchange;
  }

  private void finish(int id, @Nullable Failure failure) {
    Exchange exchange = take(id);
    if (exchange != null) {
      reused = true;
      boolean headless = failure == null && exchange.reply == null;
      pool.finish(
          exchange,
          headless ? new Failure("bad reply", origin.address() + " sent no status") : failure,
          pool.now());
      closeIfDrained();
    }
  }

  /** The server says that it never acted on the request, so even a POST may go again. */
  private void refused(int id) {
    Exchange exchange = take(id);
    if (exchange != null) {
      pool.retry(exchange, new Failure("stream refused", origin.address() + " refused it twice"));
    }
  }

  private void closeIfDrained() {
    if (idle() && codec.connection().goAwayReceived()) {
      pool.later(this::close);
    }
  }

  private List<Integer> ids() {
    return new ArrayList<>(streams.keySet());
  }

  @Override
  void broken(Failure failure) {
    for (int id : ids()) {
      Exchange exchange = take(id);
      if (exchange != null) {
        pool.lost(exchange, failure, reused);
      }
    }
  }

  @Override
  public void abandon(Exchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    for (int id : ids()) {
      if (streams.get(id) == exchange && take(id) != null && !idle()) {
        codec.resetStream(context, id, Http2Error.CANCEL.code(), context.newPromise());
        channel.flush();
      }
    }
    if (idle()) {
      close(); // It may be dead, and the next request should not wait to find out.
    }
  }

  private final class Frames extends Http2FrameAdapter {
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
        exchange.answer(pool.now());
        int status = headers.getInt(":status", 0);
        if (status >= 200 && status < 1000) {
          boolean cookies = headers.contains("set-cookie");
          exchange.reply =
              new Reply("HTTP/2", status, cookies, () -> fields(headers), exchange.bodyLimit);
        }
      }
      if (last) {
        ended(id);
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
      if (last) {
        ended(id);
      }
      return length + padding;
    }

    private void ended(int id) {
      Exchange exchange = streams.get(id);
      Reply reply = exchange == null ? null : exchange.reply;
      // Netty checks the length only of requests.
      String declared = reply == null ? null : reply.fields().first("content-length");
      boolean cut =
          exchange != null
              && reply != null
              && declared != null
              && !declared.equals(Long.toString(reply.size()))
              && !exchange.message.method().equals("HEAD")
              && reply.status() != 204
              && reply.status() != 304;
      finish(
          id,
          cut
              ? new Failure("reply cut short", origin.address() + " ended its reply too soon")
              : null);
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int id, long code) {
      if (code == Http2Error.REFUSED_STREAM.code()) {
        refused(id);
      } else {
        finish(id, new Failure("stream reset", origin.address() + ": " + Http2Error.valueOf(code)));
      }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext context, int last, long code, ByteBuf debug) {
      ids().stream().filter(id -> id > last).forEach(Http2.this::refused);
      closeIfDrained();
    }

    private static Fields fields(Http2Headers headers) {
      List<String> pairs = new ArrayList<>();
      headers.forEach(
          header -> {
            if (!Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(header.getKey())) {
              pairs.add(header.getKey().toString());
              pairs.add(header.getValue().toString().replace('\r', ' ').replace('\n', ' '));
            }
          });
      return Fields.of(pairs);
    }
  }

  private final class Codec
      extends AbstractHttp2ConnectionHandlerBuilder<Http2ConnectionHandler, Codec> {
    Http2ConnectionHandler make() {
      Http2Settings settings =
          new Http2Settings()
              .pushEnabled(false)
              .initialWindowSize(WINDOW)
              .maxHeaderListSize(256 << 10);
      return server(false)
          .initialSettings(settings)
          .gracefulShutdownTimeoutMillis(0)
          .frameListener(new Frames())
          .build();
    }

    @Override
    protected Http2ConnectionHandler build(
        Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
      return new Http2ConnectionHandler(decoder, encoder, settings) {
        @Override
        public void handlerAdded(ChannelHandlerContext context) throws Exception {
          super.handlerAdded(context);
          // The default of 64 KiB would make a large reply wait for a round trip after each.
          decoder.flowController().incrementWindowSize(connection().connectionStream(), WINDOW);
        }

        @Override
        public void onError(ChannelHandlerContext context, boolean outbound, Throwable trouble) {
          if (trouble instanceof Http2Exception.StreamException stream) {
            finish(stream.streamId(), Troubles.of(trouble, origin.address()));
          } else if (!(outbound && trouble instanceof IllegalArgumentException)) {
            pool.remove(Http2.this);
            broken(Troubles.of(trouble, origin.address()));
          } else {
            return; // The rest of an upload, on a stream that the server has already closed.
          }
          super.onError(context, outbound, trouble);
        }
      };
    }
  }

  private final class Meter extends ChannelDuplexHandler {
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      received += ((ByteBuf) bytes).readableBytes();
      context.fireChannelRead(bytes);
    }

    @Override
    public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
      sent += ((ByteBuf) bytes).readableBytes();
      context.write(bytes, promise);
    }
  }
}
