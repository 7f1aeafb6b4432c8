package dev.proofload.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.proofload.BadInput;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** An HTTP server on a loopback port. */
final class DemoServer implements AutoCloseable {
  private static final int BACKLOG = 8192;

  static {
    // The JDK's defaults add 40 ms to each reply, and drop connections beyond 200 idle ones.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "100000");
    System.setProperty("sun.net.httpserver.idleInterval", "600");
  }

  private final Function<DemoRequest, DemoResponse> handler;
  private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  DemoServer(int port, Function<DemoRequest, DemoResponse> handler) {
    this.handler = handler;
    try {
      server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), BACKLOG);
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInput(
          "Cannot serve on port %s: %s. Give another --port.".formatted(port, e.getMessage()), e);
    }
    server.setExecutor(workers);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      DemoResponse response = handler.apply(DemoRequest.read(exchange));
      response.headers().forEach(exchange.getResponseHeaders()::add);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      byte[] body = head ? new byte[0] : response.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
