package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BoundedHttpServerTest {
  @AutoClose
  private final BoundedHttpServer httpServer =
      new BoundedHttpServer("127.0.0.1", 0, "--port", Duration.ofMillis(200));

  @Test
  void aClientThatNeverFinishesItsRequestIsDropped() throws IOException {
    httpServer.serve(request -> ConsoleResponse.text(200, "ok"));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), httpServer.port())) {
      socket.getOutputStream().write("GET / HT".getBytes(UTF_8));
      socket.setSoTimeout(60_000);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aClientThatNeverReadsIsDropped() throws Exception {
    ConsoleResponse large = ConsoleResponse.text(200, "x".repeat(32 << 20));
    httpServer.serve(request -> large);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), httpServer.port())) {
      socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      try {
        while (true) {
          socket.getOutputStream().write('\n');
          Thread.sleep(50);
        }
      } catch (SocketException e) {
        assertThat(e).hasMessageMatching(".*(Broken pipe|reset).*");
      }
    }
  }
}
