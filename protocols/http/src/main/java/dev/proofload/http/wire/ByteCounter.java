package dev.proofload.http.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;

/** Counts the bytes of a connection whose exchanges share it. */
final class ByteCounter extends ChannelDuplexHandler {
  private long sent;
  private long received;
  private boolean readSinceCheck;

  /** Credits an exchange with the bytes since the last one, so that the totals are right. */
  void moveCountsTo(HttpExchange exchange) {
    exchange.bytesSent += sent;
    exchange.bytesReceived += received;
    sent = 0;
    received = 0;
  }

  boolean takeReadFlag() {
    boolean answer = readSinceCheck;
    readSinceCheck = false;
    return answer;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    received += ((ByteBuf) bytes).readableBytes();
    readSinceCheck = true;
    context.fireChannelRead(bytes);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It is the promise, which its writer holds.
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    sent += ((ByteBuf) bytes).readableBytes();
    context.write(bytes, promise);
  }
}
