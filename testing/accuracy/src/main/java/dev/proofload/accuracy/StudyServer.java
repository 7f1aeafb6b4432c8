package dev.proofload.accuracy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** The JDK's HTTP server on loopback, with a planted behaviour. */
final class StudyServer implements AutoCloseable {
  /** Takes as long as a request should, and gives its status. */
  interface Behaviour {
    int handle(String path) throws IOException;
  }

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  StudyServer(Behaviour behaviour) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(behaviour.handle(exchange.getRequestURI().getPath()), -1);
          }
        });
    server.start();
  }

  /** Serves one request at a time. Turns are booked ahead, so a busy machine has the same limit. */
  static Behaviour limitedTo(double perSecond) {
    long turn = Math.round(1e9 / perSecond);
    AtomicLong free = new AtomicLong(System.nanoTime());
    return path -> {
      long now = System.nanoTime();
      return okAfter(Duration.ofNanos(free.updateAndGet(at -> Math.max(at, now) + turn) - now));
    };
  }

  static int okAfter(Duration time) {
    sleep(time);
    return 200;
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
