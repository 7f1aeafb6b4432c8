package dev.proofload.http.wire;

import dev.proofload.http.message.Body;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import java.util.Iterator;

/** Writes a body a slice at a time, so that a slow server does not make it pile up in memory. */
final class Upload implements Runnable {
  private static final int SLICE = 64 * 1024;

  /** Writes and flushes one slice. */
  @FunctionalInterface
  interface Sink {
    ChannelFuture write(ByteBuf slice, boolean last);
  }

  private final Iterator<ByteBuffer> pieces;
  private final Sink sink;
  private ByteBuffer piece = ByteBuffer.allocate(0);
  private long left;
  private boolean written;

  Upload(Body body, Sink sink) {
    this.pieces = body.pieces().iterator();
    this.left = body.length();
    this.sink = sink;
  }

  boolean written() {
    return written;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed write ends its connection or stream.
  public void run() {
    while (!piece.hasRemaining()) {
      piece = pieces.next().duplicate();
    }
    int length = Math.min(SLICE, piece.remaining());
    ByteBuffer slice = piece.slice(piece.position(), length);
    piece.position(piece.position() + length);
    left -= length;
    ChannelFuture write = sink.write(Unpooled.wrappedBuffer(slice), left == 0);
    write.addListener(
        outcome -> {
          written = outcome.isSuccess() && left == 0;
          if (outcome.isSuccess() && left > 0) {
            write.channel().eventLoop().execute(this);
          }
        });
  }
}
