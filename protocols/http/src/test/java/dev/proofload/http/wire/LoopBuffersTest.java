package dev.proofload.http.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.http.loop.NettyLoop;
import dev.proofload.http.loop.NettyLoopProvider;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LoopBuffersTest {
  @Test
  void whatAFullSocketDoesNotTakeArrivesLaterAndInOrder() throws Exception {
    try (NettyLoop loop = (NettyLoop) new NettyLoopProvider().open();
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      LoopTransport transport = loop.transport();
      Channel channel = transport.sockets.newChannel();
      channel.config().setOption(ChannelOption.SO_SNDBUF, 64 * 1024);
      transport.loop.register(channel).sync();
      channel.connect(server.getLocalSocketAddress()).sync();

      ByteArrayOutputStream sent = new ByteArrayOutputStream();
      Random random = new Random(1);
      byte[] reused = new byte[40_000];
      for (int i = 0; i < 60; i++) {
        random.nextBytes(reused);
        int length = 1 + random.nextInt(reused.length);
        sent.write(reused, 0, length);
        transport.loop.submit(() -> transport.buffers.send(channel, true, reused, length)).sync();
      }

      assertThat(channel.isWritable()).isFalse();
      try (Socket peer = server.accept()) {
        assertThat(peer.getInputStream().readNBytes(sent.size())).isEqualTo(sent.toByteArray());
      }
    }
  }
}
