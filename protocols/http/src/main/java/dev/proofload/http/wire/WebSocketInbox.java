package dev.proofload.http.wire;

import dev.proofload.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.util.concurrent.Future;

/** A WebSocket's messages. It answers pings, and joins fragments. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // A failed write closes the channel, which reports it.
public final class WebSocketInbox extends StreamInbox<byte[]> {
  public WebSocketInbox(int limit) {
    super(limit);
  }

  @Override
  public boolean opensOn(int status) {
    return status == 101;
  }

  @Override
  boolean upgrade(OpenConnection link, ByteBuf rest) {
    var pipeline = link.channel.pipeline();
    String last = pipeline.context(link).name();
    var encoder = new WebSocket13FrameEncoder(true);
    pipeline
        .addBefore(last, null, encoder)
        .addBefore(last, null, new WebSocket13FrameDecoder(false, false, limit))
        .addBefore(last, null, new WebSocketFrameAggregator(limit))
        .addBefore(last, null, new FrameHandler());
    pipeline.context(encoder).fireChannelRead(rest.retain());
    return true;
  }

  /** Sends a message. The future is done once the socket has taken it. */
  public Future<?> send(byte[] message, boolean text) {
    ByteBuf bytes = Unpooled.wrappedBuffer(message);
    return link()
        .channel
        .writeAndFlush(text ? new TextWebSocketFrame(bytes) : new BinaryWebSocketFrame(bytes));
  }

  @Override
  void sendClose(OpenConnection link) {
    link.channel.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
  }

  private final class FrameHandler extends SimpleChannelInboundHandler<WebSocketFrame> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
      switch (frame) {
        case PingWebSocketFrame ping ->
            context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
        case PongWebSocketFrame pong -> {}
        case CloseWebSocketFrame close -> {
          String why = close.statusCode() + " " + close.reasonText();
          end(new Failure(NetworkErrors.CLOSED, "The server closed the WebSocket: " + why));
          context.writeAndFlush(close.retain());
          link().close();
        }
        default -> deliver(ByteBufUtil.getBytes(frame.content()), frame.content().readableBytes());
      }
    }
  }
}
