package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Records HTTP/1.1 requests. As an HTTP or SOCKS5 proxy it records where it is asked to go, and
 * answers by itself. {@code /moved/N} redirects with status N.
 */
final class RecordingServer implements AutoCloseable {
  /** Names are in lower case, and the values of one name are joined. */
  record Seen(String line, Map<String, String> headers, String body) {}

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  RecordingServer() throws IOException {
    Thread.ofPlatform().daemon().start(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        Thread.ofPlatform().daemon().start(() -> serve(socket));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      var in = new DataInputStream(socket.getInputStream());
      OutputStream out = socket.getOutputStream();
      while (true) {
        int first = in.readUnsignedByte();
        if (first == 5) {
          socks(in, out);
        } else {
          answer((char) first + line(in), in, out);
        }
      }
    } catch (IOException closed) {
      // The client is done.
    }
  }

  private void socks(DataInputStream in, OutputStream out) throws IOException {
    in.skipNBytes(in.readUnsignedByte());
    out.write(new byte[] {5, 0});
    in.skipNBytes(3);
    String host =
        in.readByte() == 3
            ? new String(in.readNBytes(in.readUnsignedByte()), ISO_8859_1)
            : InetAddress.getByAddress(in.readNBytes(4)).getHostAddress();
    seen.add(new Seen("SOCKS " + host + ":" + in.readUnsignedShort(), Map.of(), ""));
    out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
  }

  private void answer(String request, DataInputStream in, OutputStream out) throws IOException {
    Map<String, String> headers = new TreeMap<>();
    for (String field = line(in); !field.isEmpty(); field = line(in)) {
      String[] parts = field.split(":", 2);
      headers.merge(parts[0].toLowerCase(Locale.ROOT), parts[1].strip(), (a, b) -> a + ", " + b);
    }
    if (request.startsWith("CONNECT ")) {
      seen.add(new Seen(request, Map.of(), ""));
      out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
      return;
    } else if (headers.containsKey("expect")) {
      out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
    }
    byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    seen.add(new Seen(request, headers, new String(body, ISO_8859_1)));
    String status = request.replaceFirst(".* /moved/(\\d+).*|.*", "$1");
    String head = status.isEmpty() ? "200 OK" : status + " Moved\r\nLocation: /end";
    out.write(("HTTP/1.1 " + head + "\r\nContent-Length: 0\r\n\r\n").getBytes(ISO_8859_1));
  }

  private static String line(DataInputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
