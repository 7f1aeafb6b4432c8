package dev.proofload.http.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One buffer to read into and one to write from, which serve all of a loop's connections in turn.
 * So a request allocates no buffer, and an idle connection holds none. Only the loop may use them.
 */
final class Buffers {
  private static final int READ = 128 * 1024;
  private static final int WRITE = 32 * 1024;
  private static final int READS_IN_A_ROW = 8;

  private final ByteBuf in = Unpooled.directBuffer(READ, READ);
  private final ByteBuffer out = ByteBuffer.allocateDirect(WRITE);
  private final RecvByteBufAllocator reading = new Reading();

  /**
   * For a channel whose handlers keep none of what they read, since the next read overwrites it.
   */
  RecvByteBufAllocator reading() {
    return reading;
  }

  /**
   * Sends bytes, in order with the channel's other writes.
   *
   * @param bare whether no handler of the channel changes what it writes
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
  void send(Channel channel, boolean bare, byte[] bytes, int length) {
    int sent = bare && length <= WRITE ? sendAtOnce(channel, bytes, length) : 0;
    if (sent < length) {
      ByteBuf rest = channel.alloc().ioBuffer(length - sent).writeBytes(bytes, sent, length - sent);
      channel.writeAndFlush(rest, channel.voidPromise());
    }
  }

  /** Goes round Netty's queue when that is empty, and returns how much the socket took. */
  private int sendAtOnce(Channel channel, byte[] bytes, int length) {
    if (channel instanceof EpollSocketChannel epoll
        && epoll.isActive()
        && epoll.unsafe().outboundBuffer().isEmpty()
        && epoll.fd() instanceof Socket socket) {
      try {
        return socket.send(out.put(0, bytes, 0, length), 0, length);
      } catch (IOException broken) {
        // The write through Netty fails too, and is reported as any other.
      }
    }
    return 0;
  }

  void release() {
    in.release();
  }

  @SuppressWarnings("deprecation") // Netty deprecates Handle, but still asks for one.
  private final class Reading extends DefaultMaxMessagesRecvByteBufAllocator {
    private final Handle shared;

    Reading() {
      super(READS_IN_A_ROW);
      shared =
          new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator unused) {
              return in.clear().retain();
            }

            @Override
            public int guess() {
              return READ;
            }
          };
    }

    @Override
    public Handle newHandle() {
      return shared;
    }
  }
}
