package dev.proofload.http.wire;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.WireRequest;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Sets Netty's HTTP/2 codec up as a client's, and converts requests to HTTP/2 headers. */
final class Http2Codec
    extends AbstractHttp2ConnectionHandlerBuilder<Http2ConnectionHandler, Http2Codec> {
  private static final int WINDOW_BYTES = 4 << 20;
  private static final Set<String> HTTP1_ONLY =
      Set.of("host", "connection", "keep-alive", "proxy-connection", "upgrade");

  private final Consumer<Throwable> onError;

  private Http2Codec(Consumer<Throwable> onError) {
    this.onError = onError;
  }

  /** {@code onError} is called before Netty ends its stream or connection. */
  static Http2ConnectionHandler of(Http2FrameListener frames, Consumer<Throwable> onError) {
    Http2Settings settings =
        new Http2Settings()
            .pushEnabled(false)
            .initialWindowSize(WINDOW_BYTES)
            .maxHeaderListSize(Http1ResponseParser.MAX_HEAD_BYTES);
    return new Http2Codec(onError)
        .server(false)
        .initialSettings(settings)
        .gracefulShutdownTimeoutMillis(0)
        .frameListener(frames)
        .build();
  }

  static Http2Headers headers(WireRequest message) {
    Origin origin = message.url().origin();
    HeaderFields fields = message.fields();
    Http2Headers headers =
        new DefaultHttp2Headers(false, 4)
            .method(message.method())
            .scheme(origin.scheme())
            .authority(Objects.requireNonNullElse(fields.first("Host"), origin.authority()))
            .path(message.url().target());
    for (int i = 0; i < fields.size(); i++) {
      String name = fields.name(i).toLowerCase(Locale.ROOT);
      if (!HTTP1_ONLY.contains(name)) {
        headers.add(name, fields.value(i));
      }
    }
    if (message.declaresLength()) {
      headers.addLong(HttpHeaderNames.CONTENT_LENGTH, message.bodyLength());
    }
    return headers;
  }

  @Override
  protected Http2ConnectionHandler build(
      Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
    return new Http2ConnectionHandler(decoder, encoder, settings) {
      @Override
      public void handlerAdded(ChannelHandlerContext context) throws Exception {
        super.handlerAdded(context);
        // The default of 64 KiB would make a large reply wait for a round trip after each.
        decoder.flowController().incrementWindowSize(connection().connectionStream(), WINDOW_BYTES);
      }

      @Override
      public void onError(ChannelHandlerContext context, boolean outbound, Throwable error) {
        if (outbound && error instanceof IllegalArgumentException) {
          return; // The rest of an upload, on a stream that the server has already closed.
        }
        onError.accept(error);
        super.onError(context, outbound, error);
      }
    };
  }
}
