package dev.proofload.http.wire;

import dev.proofload.http.message.RequestBody;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import java.util.Iterator;

/** Writes a body a slice at a time, so that a slow server does not make it pile up in memory. */
final class BodyUpload implements Runnable {
  private static final int SLICE_BYTES = 64 * 1024;

  /** Writes and flushes one slice. */
  @FunctionalInterface
  interface Sink {
    ChannelFuture write(ByteBuf slice, boolean last);
  }

  private final Iterator<ByteBuffer> buffers;
  private final Sink sink;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long remaining;
  private boolean written;

  BodyUpload(RequestBody body, Sink sink) {
    this.buffers = body.buffers().iterator();
    this.remaining = body.length();
    this.sink = sink;
  }

  boolean written() {
    return written;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed write ends its connection or stream.
  public void run() {
    while (!buffer.hasRemaining()) {
      buffer = buffers.next().duplicate();
    }
    int length = Math.min(SLICE_BYTES, buffer.remaining());
    ByteBuffer slice = buffer.slice(buffer.position(), length);
    buffer.position(buffer.position() + length);
    remaining -= length;
    ChannelFuture write = sink.write(Unpooled.wrappedBuffer(slice), remaining == 0);
    write.addListener(
        outcome -> {
          written = outcome.isSuccess() && remaining == 0;
          if (outcome.isSuccess() && remaining > 0) {
            write.channel().eventLoop().execute(this);
          }
        });
  }
}
