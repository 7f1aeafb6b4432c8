package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Poses as a proxy, so that clients can ask it for any host with no name look-up. It forwards
 * nothing: it answers by path, and records what it was sent. Text has one char for each byte.
 */
final class StubProxy implements AutoCloseable {
  private static final String EMPTY_PAGE = reply(200, "Content-Type: text/html", "");
  private static final List<String> RECORDED =
      List.of("Cookie", "Authorization", "Content-Type", "Content-Language");

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile Map<String, String> replies = Map.of();

  StubProxy() throws IOException {
    Thread.ofPlatform().daemon().start(this::accept);
  }

  static String reply(int status, String headers, String body) {
    return "HTTP/1.1 %d X\r\n%s\r\nCache-Control: no-store\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, headers, body.length(), body);
  }

  int port() {
    return server.getLocalPort();
  }

  /** Starts afresh, with these replies by path. */
  void serve(Map<String, String> replies) {
    this.replies = replies;
    requests.clear();
  }

  /** Each as its method, URL, the headers that are compared and its body, with a fixed boundary. */
  List<String> requests() {
    return List.copyOf(requests);
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        sockets.add(socket);
        Thread.ofPlatform().daemon().start(() -> answer(socket));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void answer(Socket socket) {
    try (socket) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (String head = head(in); head.contains(" http://"); head = head(in)) {
        String length = find(head, "(?im)^Content-Length: (\\d+)");
        byte[] body = in.readNBytes(length.isEmpty() ? 0 : Integer.parseInt(length));
        String path = find(head, "http://[^/]*([^? ]*)");
        // The browser also asks for things of its own accord.
        if (find(head, "http://[^/]*:(\\d+)/").equals("" + port()) && !path.endsWith(".ico")) {
          requests.add(summary(head, new String(body, ISO_8859_1)));
        }
        String reply = replies.getOrDefault(path, EMPTY_PAGE).replace("PORT", "" + port());
        socket.getOutputStream().write(reply.getBytes(ISO_8859_1));
      }
    } catch (IOException hungUp) {
      // What was recorded is what counts.
    }
  }

  private String summary(String head, String body) {
    StringBuilder all = new StringBuilder(find(head, "(.*) HTTP/").replace(":" + port(), ""));
    for (String name : RECORDED) {
      String value = find(head, "(?im)^" + name + ": ([^\r]*)");
      all.append(value.isEmpty() ? "" : " [" + name + ": " + value + "]");
    }
    String summary = body.isEmpty() ? all.toString() : all + " " + body;
    String boundary = find(head, "boundary=(\\S+)");
    return boundary.isEmpty() ? summary : summary.replace(boundary, "BOUNDARY");
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        return "";
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static String find(String text, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    return found.find() ? found.group(1) : "";
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
