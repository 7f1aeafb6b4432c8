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
final class LoopBuffers {
  private static final int READ_BUFFER_BYTES = 128 * 1024;
  private static final int WRITE_BUFFER_BYTES = 32 * 1024;
  private static final int MAX_READS_PER_EVENT = 8;

  private final ByteBuf in = Unpooled.directBuffer(READ_BUFFER_BYTES, READ_BUFFER_BYTES);
  private final ByteBuffer out = ByteBuffer.allocateDirect(WRITE_BUFFER_BYTES);
  private final RecvByteBufAllocator readAllocator = new ReadAllocator();

  /**
   * For a channel whose handlers keep none of what they read, since the next read overwrites it.
   */
  RecvByteBufAllocator readAllocator() {
    return readAllocator;
  }

  /**
   * Sends bytes, in order with the channel's other writes.
   *
   * @param bare whether no handler of the channel changes what it writes
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
  void send(Channel channel, boolean bare, byte[] bytes, int length) {
    int sent = bare && length <= WRITE_BUFFER_BYTES ? sendDirectly(channel, bytes, length) : 0;
    if (sent < length) {
      ByteBuf rest = channel.alloc().ioBuffer(length - sent).writeBytes(bytes, sent, length - sent);
      channel.writeAndFlush(rest, channel.voidPromise());
    }
  }

  /** Bypasses Netty's queue when that is empty, and returns how much the socket took. */
  private int sendDirectly(Channel channel, byte[] bytes, int length) {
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
  private final class ReadAllocator extends DefaultMaxMessagesRecvByteBufAllocator {
    private final Handle shared;

    ReadAllocator() {
      super(MAX_READS_PER_EVENT);
      shared =
          new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator unused) {
              return in.clear().retain();
            }

            @Override
            public int guess() {
              return READ_BUFFER_BYTES;
            }
          };
    }

    @Override
    public Handle newHandle() {
      return shared;
    }
  }
}
