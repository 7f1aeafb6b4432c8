package dev.proofload.cluster;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.function.Supplier;

/** Messages between a node and its worker, on a Unix socket, since a scenario owns stdout. */
final class WorkerPipe implements AutoCloseable {
  private final SocketChannel channel;
  private final DataInputStream in;
  private final SendQueue sendQueue = new SendQueue("proofload-pipe", error -> close());

  WorkerPipe(SocketChannel channel) {
    this.channel = channel;
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
  }

  /** Never blocks: the message is made and written on the pipe's own thread. */
  void send(Supplier<byte[]> message) {
    sendQueue.add(
        () -> {
          byte[] bytes = message.get();
          ByteBuffer frame = ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes);
          for (frame.flip(); frame.hasRemaining(); ) {
            channel.write(frame);
          }
        });
  }

  /** The next message, or nothing once either end has closed. */
  Optional<byte[]> receive() {
    try {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      return Optional.of(bytes);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    sendQueue.close();
    try {
      channel.close();
    } catch (IOException e) {
      // The other end still sees the connection closed.
    }
  }
}
