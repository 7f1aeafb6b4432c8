package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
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
@SuppressWarnings("FutureReturnValueIgnored") // A failed write is reported to the error listener.
final class Http2ClientConnection extends OpenConnection {
  /** The fewest streams that RFC 9113 advises a server to allow. */
  private static final int ASSUMED_STREAMS = 100;

  private final IntObjectMap<HttpExchange> streams = new IntObjectHashMap<>(2);

  /** Those that wait for the server to say how many streams it allows. */
  private final List<HttpExchange> awaitingSettings = new ArrayList<>(0);

  private final ByteCounter byteCounter = new ByteCounter();
  private final Http2ConnectionHandler codec = Http2Codec.of(new FrameListener(), this::onError);
  private boolean settingsReceived;
  private boolean draining;
  private boolean flushing;

  Http2ClientConnection(ConnectionPool pool, Channel channel, Origin origin, Route route) {
    super(pool, channel, origin, route);
  }

  @Override
  void installHandlers() {
    channel.pipeline().addLast(byteCounter, codec, this);
  }

  @Override
  public boolean accepts(HttpExchange exchange) {
    return !draining && matchesRoute(exchange) && codec.connection().local().canOpenStream();
  }

  @Override
  public boolean idle() {
    return streams.isEmpty() && awaitingSettings.isEmpty();
  }

  @Override
  public void start(HttpExchange exchange) {
    exchange.connection = this;
    // A retry is the last attempt, so it must not risk being refused.
    if (!settingsReceived && (exchange.retried || streams.size() >= ASSUMED_STREAMS)) {
      awaitingSettings.add(exchange);
    } else {
      send(exchange);
    }
    flushSoon();
  }

  private void send(HttpExchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    int id = codec.connection().local().incrementAndGetNextStreamId();
    draining |= id >= Integer.MAX_VALUE - 2;
    streams.put(id, exchange);
    WireRequest message = exchange.request;
    boolean bare = message.bodyLength() == 0;
    Http2Headers headers = Http2Codec.headers(message);
    codec.encoder().writeHeaders(context, id, headers, 0, bare, context.newPromise());
    if (!bare) {
      BodyUpload.Sink sink =
          (slice, last) -> {
            ChannelFuture write =
                codec.encoder().writeData(context, id, slice, 0, last, context.newPromise());
            flushSoon();
            return write;
          };
      new BodyUpload(message.body(), sink).run();
    }
  }

  /** The requests that already wait for the loop go out in the same system call. */
  private void flushSoon() {
    if (!flushing) {
      flushing = true;
      pool.runOnLoop(
          () -> {
            flushing = false;
            channel.flush();
          });
    }
  }

  private List<HttpExchange> takeAwaitingSettings() {
    List<HttpExchange> all = List.copyOf(awaitingSettings);
    awaitingSettings.clear();
    return all;
  }

  private @Nullable HttpExchange take(int id) {
    HttpExchange exchange = streams.remove(id);
    if (exchange != null) {
      byteCounter.moveCountsTo(exchange);
    }
    return exchange;
  }

  private void finish(int id, @Nullable Failure failure) {
    HttpExchange exchange = take(id);
    if (exchange != null) {
      long now = pool.now();
      recordResponse(now);
      pool.finish(exchange, failure, now);
      closeIfDrained();
    }
  }

  /** The server says that it never acted on the request, so even a POST may go again. */
  private void retryRefused(@Nullable HttpExchange exchange) {
    if (exchange != null) {
      recordActivity(pool.now());
      pool.retry(exchange, new Failure("stream refused", origin.address() + " refused it twice"));
    }
  }

  private void closeIfDrained() {
    if (draining && idle()) {
      pool.runOnLoop(this::close);
    }
  }

  private List<Integer> streamIds() {
    return streams.keySet().stream().sorted().toList();
  }

  private void onError(Throwable error) {
    Failure failure = NetworkErrors.toFailure(error, origin.address());
    if (error instanceof Http2Exception.StreamException stream) {
      finish(stream.streamId(), failure);
    } else {
      pool.remove(this);
      failExchanges(failure);
    }
  }

  @Override
  void failExchanges(Failure failure) {
    takeAwaitingSettings().forEach(exchange -> pool.finish(exchange, failure, pool.now()));
    for (int id : streamIds()) {
      HttpExchange exchange = take(id);
      if (exchange != null) {
        retryOrFail(exchange, failure);
      }
    }
  }

  @Override
  public void abandon(HttpExchange exchange) {
    ChannelHandlerContext context = channel.pipeline().context(codec);
    awaitingSettings.remove(exchange);
    for (int id : streamIds()) {
      if (streams.get(id) == exchange && take(id) != null && !idle()) {
        codec.resetStream(context, id, Http2Error.CANCEL.code(), context.newPromise());
        flushSoon();
      }
    }
    // It may be dead, and the next requests should not wait to find out.
    draining |= !byteCounter.takeReadFlag();
    if (idle()) {
      close();
    }
  }

  private final class FrameListener extends Http2FrameAdapter {
    @Override
    public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) {
      settingsReceived = true;
      // A server that allows no stream would otherwise cause endless reconnects.
      boolean shut = codec.connection().local().maxActiveStreams() == 0;
      takeAwaitingSettings()
          .forEach(shut ? Http2ClientConnection.this::retryRefused : pool::dispatch);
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
      HttpExchange exchange = streams.get(id);
      if (exchange != null && exchange.response == null) {
        exchange.gotFirstByte = true;
        Http2Head head = new Http2Head(headers);
        if (head.status() >= 200 && head.status() < 1000) {
          exchange.firstByteAt = pool.now();
          exchange.response = new WireResponse(head, exchange.bodyLimit);
        }
      }
      if (exchange != null && last) {
        finish(id, validate(exchange));
      }
    }

    @Override
    public int onDataRead(
        ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean last) {
      int length = data.readableBytes();
      HttpExchange exchange = streams.get(id);
      if (exchange != null && exchange.response != null) {
        exchange.response.append(data, length);
      }
      if (exchange != null && last) {
        finish(id, validate(exchange));
      }
      return length + padding;
    }

    /** What is wrong with a reply that has ended. Netty checks the length only of requests. */
    private @Nullable Failure validate(HttpExchange exchange) {
      WireResponse reply = exchange.response;
      if (reply == null) {
        return new Failure("bad reply", origin.address() + " sent no status");
      }
      long declared = reply.head().contentLength();
      boolean cut =
          declared >= 0
              && declared != reply.size()
              && !exchange.request.method().equals("HEAD")
              && reply.status() != 204
              && reply.status() != 304;
      return cut
          ? new Failure("reply cut short", origin.address() + " ended its reply too soon")
          : null;
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int id, long code) {
      if (code == Http2Error.REFUSED_STREAM.code()) {
        retryRefused(take(id));
      } else {
        finish(id, new Failure("stream reset", origin.address() + ": " + Http2Error.valueOf(code)));
      }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext context, int last, long code, ByteBuf debug) {
      draining = true;
      for (int id : streamIds()) {
        HttpExchange unseen = id > last ? take(id) : null;
        if (unseen != null) {
          // A server that retires connections is still making progress, so this is not a retry.
          unseen.retried &= last == 0;
          retryRefused(unseen);
        }
      }
      if (last != Integer.MAX_VALUE && !streams.isEmpty()) {
        recordActivity(
            pool.now()); // It has taken the remaining requests, so they must not go again.
      }
      closeIfDrained();
    }
  }
}
