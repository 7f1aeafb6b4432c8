package dev.proofload.bench;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLong;

/** Echoes WebSocket messages, which nginx cannot. Each message counts as a request. */
final class EchoServer extends ChannelInitializer<Channel> {
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong connections = new AtomicLong();

  static BenchServer start() {
    EchoServer echo = new EchoServer();
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    Channel listener =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(echo)
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    return new BenchServer(
        "http://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort(),
        echo.messages::get,
        echo.connections::get,
        () -> loop.shutdownGracefully().syncUninterruptibly());
  }

  @Override
  protected void initChannel(Channel channel) {
    connections.incrementAndGet();
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpObjectAggregator(8192),
            new WebSocketServerProtocolHandler("/"),
            new SimpleChannelInboundHandler<TextWebSocketFrame>() {
              @Override
              @SuppressWarnings("FutureReturnValueIgnored") // The client reports a lost echo.
              protected void channelRead0(ChannelHandlerContext context, TextWebSocketFrame frame) {
                messages.incrementAndGet();
                context.writeAndFlush(frame.retain(), context.voidPromise());
              }
            });
  }
}
