package dev.proofload.http.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The JDK's server. It notes each request, and answers with its body unless told otherwise. */
public final class EchoHttpServer implements AutoCloseable {
  public record Seen(String method, String target, Headers headers, String body, int port) {}

  record Answer(int status, Map<String, String> headers, String body) {}

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final Map<String, Function<Seen, Answer>> answers = new ConcurrentHashMap<>();
  private final HttpServer server;

  EchoHttpServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void on(String path, String body) {
    on(path, request -> new Answer(200, Map.of(), body));
  }

  void on(String path, Function<Seen, Answer> answer) {
    answers.put(path, answer);
  }

  List<String> targets() {
    return seen.stream().map(Seen::target).toList();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Seen request =
          new Seen(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8),
              exchange.getRemoteAddress().getPort());
      seen.add(request);
      Answer answer =
          answers
              .getOrDefault(
                  exchange.getRequestURI().getPath(), it -> new Answer(200, Map.of(), it.body()))
              .apply(request);
      answer.headers().forEach(exchange.getResponseHeaders()::add);
      byte[] body = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
