package dev.proofload.console;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * An HTTP server whose resources are bounded whatever clients do: a few threads, no queue, and a
 * deadline on each read and write. It uses platform threads, since virtual ones would share carrier
 * threads with the virtual users.
 */
public final class BoundedHttpServer implements AutoCloseable {
  static final int MAX_BODY_BYTES = 64 * 1024;
  private static final int MAX_THREADS = 16;
  private static final Duration IO_TIMEOUT = Duration.ofSeconds(15);
  private static final ThreadLocal<Future<?>> READ_DEADLINE = new ThreadLocal<>();

  /** A request that has been read to its end. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Request(String method, URI uri, Headers headers, byte[] body) {}

  private final ThreadFactory factory =
      Thread.ofPlatform().name("proofload-console-", 0).daemon().factory();
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), factory);
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, factory);
  private final Duration ioTimeout;
  private final HttpServer server;

  /** Binds the port. {@code flag} is the option that the error message names if that fails. */
  public BoundedHttpServer(String host, int port, String flag) {
    this(host, port, flag, IO_TIMEOUT);
  }

  BoundedHttpServer(String host, int port, String flag, Duration ioTimeout) {
    this.ioTimeout = ioTimeout;
    try {
      server = HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInput(
          "Cannot listen on %s:%s: %s. Give %s a free port of this machine."
              .formatted(Text.plain(host), port, Text.plain("" + e.getMessage()), flag),
          e);
    }
    timer.setRemoveOnCancelPolicy(true);
  }

  public void serve(Function<Request, ConsoleResponse> routes) {
    server.createContext("/", exchange -> handle(exchange, routes));
    // The JDK reads a request's head in this task, and hangs up if the task is refused.
    server.setExecutor(
        task ->
            threads.execute(
                () -> {
                  READ_DEADLINE.set(deadline());
                  try {
                    task.run();
                  } finally {
                    READ_DEADLINE.get().cancel(false);
                  }
                }));
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  private void handle(HttpExchange exchange, Function<Request, ConsoleResponse> routes)
      throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    READ_DEADLINE.get().cancel(false);
    Request request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            exchange.getRequestHeaders(),
            body);
    ConsoleResponse response =
        body.length > MAX_BODY_BYTES
            ? ConsoleResponse.text(413, "The request is over 64 KB. Put long values in the plan.")
            : routes.apply(request);
    Future<?> writeDeadline = deadline();
    try (exchange) {
      response.send(exchange);
    } finally {
      writeDeadline.cancel(false);
    }
  }

  /** An interrupt closes the channel that a thread waits on. */
  private Future<?> deadline() {
    return timer.schedule(
        Thread.currentThread()::interrupt, ioTimeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Waits briefly for responses in progress to be sent. */
  @Override
  public void close() {
    threads.shutdown();
    try {
      threads.awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.shutdownNow();
    timer.shutdownNow();
    server.stop(0);
  }
}
