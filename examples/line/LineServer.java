import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** A server to try the plugin on. It takes a port, or 0 for any, and listens on loopback. */
public final class LineServer {
  private static final AtomicLong TICKETS = new AtomicLong();

  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(args[0]);
    try (ServerSocket server = new ServerSocket(port, 1000, InetAddress.getLoopbackAddress())) {
      System.out.println("Listening on 127.0.0.1:" + server.getLocalPort());
      while (true) {
        Socket client = server.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    }
  }

  private static void serve(Socket client) {
    try (client) {
      var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        client.getOutputStream().write((reply(line) + "\n").getBytes(UTF_8));
      }
    } catch (IOException e) {
      System.err.println("Lost a client: " + e.getMessage());
    }
  }

  private static String reply(String line) {
    return switch (line) {
      case "PING" -> "PONG";
      case "NEXT" -> "TICKET " + TICKETS.incrementAndGet();
      default -> line.startsWith("ECHO ") ? line.substring(5) : "ERR unknown command";
    };
  }
}
