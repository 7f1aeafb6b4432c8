package dev.proofload.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A loopback server that does exactly what a test says, however wrong that is. */
final class ScriptedServer implements AutoCloseable {
  static final String OK = reply(200, "", "ok");

  interface Script {
    void serve(Peer peer) throws Exception;
  }

  /** One connection; the first is number 0. */
  final class Peer {
    final int number;
    final Socket socket;
    final InputStream in;

    Peer(int number, Socket socket) throws IOException {
      this.number = number;
      this.socket = socket;
      in = new BufferedInputStream(socket.getInputStream());
    }

    String read() throws IOException {
      StringBuilder request = new StringBuilder();
      while (request.indexOf("\r\n\r\n", request.length() - 4) < 0) {
        int next = in.read();
        if (next < 0) {
          throw new IOException("closed");
        }
        request.append((char) next);
      }
      Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(request.toString());
      if (length.find()) {
        request.append(new String(in.readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1));
      }
      requests.add(request.toString());
      return request.toString();
    }

    void write(String bytes) throws IOException {
      socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }

    void answer(String reply) throws IOException {
      read();
      write(reply);
    }

    void awaitClose() throws IOException {
      in.readAllBytes();
    }
  }

  final List<String> requests = new CopyOnWriteArrayList<>();
  final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final ServerSocket server;

  ScriptedServer(Script script) throws IOException {
    this("127.0.0.1", 0, script);
  }

  ScriptedServer(String address, int port, Script script) throws IOException {
    server = new ServerSocket(port, 200, InetAddress.getByName(address));
    Thread.ofPlatform().daemon().start(() -> accept(script));
  }

  static ScriptedServer answering(UnaryOperator<String> replyToRequest) throws IOException {
    return new ScriptedServer(
        peer -> {
          while (true) {
            peer.write(replyToRequest.apply(peer.read()));
          }
        });
  }

  static String reply(int status, String headers, String body) {
    return "HTTP/1.1 %d X\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(status, headers.isEmpty() ? "" : headers + "\r\n", body.length(), body);
  }

  int port() {
    return server.getLocalPort();
  }

  String url() {
    return "http://127.0.0.1:" + port();
  }

  private void accept(Script script) {
    try {
      while (true) {
        Peer peer = new Peer(sockets.size(), server.accept());
        sockets.add(peer.socket);
        Thread.ofPlatform().daemon().start(() -> serve(script, peer));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void serve(Script script, Peer peer) {
    try (Socket socket = peer.socket) {
      socket.setTcpNoDelay(true);
      script.serve(peer);
    } catch (Exception hungUp) {
      // The client's view of this is what tests assert on.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
