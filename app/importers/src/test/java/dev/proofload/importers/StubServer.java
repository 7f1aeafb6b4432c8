package dev.proofload.importers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that keeps what it is sent, and answers as it is told to. */
final class StubServer implements AutoCloseable {
  /** Headers are under their names in lower case, and the body has a char for each byte. */
  record Seen(String line, Map<String, String> headers, String body) {
    String text() {
      return new String(body.getBytes(ISO_8859_1), UTF_8);
    }
  }

  private record Answer(int status, String body, List<String> headers) {}

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();
  private final HttpServer server;

  StubServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Map<String, String> headers = new TreeMap<>();
            exchange
                .getRequestHeaders()
                .forEach(
                    (name, all) ->
                        headers.put(name.toLowerCase(Locale.ROOT), String.join(", ", all)));
            String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            seen.add(
                new Seen(
                    line,
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1)));
            Answer answer = answers.getOrDefault(line, new Answer(200, "", List.of()));
            for (String header : answer.headers()) {
              exchange.getResponseHeaders().add(header.split(": ", 2)[0], header.split(": ", 2)[1]);
            }
            exchange.sendResponseHeaders(answer.status(), answer.body().isEmpty() ? -1 : 0);
            exchange.getResponseBody().write(answer.body().getBytes(ISO_8859_1));
          }
        });
    server.start();
  }

  StubServer on(String line, int status, String body, String... headers) {
    return on(line, status, body.getBytes(UTF_8), headers);
  }

  StubServer on(String line, int status, byte[] body, String... headers) {
    answers.put(line, new Answer(status, new String(body, ISO_8859_1), List.of(headers)));
    return this;
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  List<String> lines() {
    return seen.stream().map(Seen::line).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
