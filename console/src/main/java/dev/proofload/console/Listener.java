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
 * An HTTP server that no client can make grow: a few threads, no queue, and a deadline on each read
 * and write. They are platform threads, since virtual ones would share carriers with users.
 */
public final class Listener implements AutoCloseable {
  static final int MOST_BODY = 64 * 1024;
  private static final int MOST_AT_ONCE = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final ThreadLocal<Future<?>> READ_DEADLINE = new ThreadLocal<>();

  /** A request that has been read to its end. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Request(String method, URI uri, Headers headers, byte[] body) {}

  private final ThreadFactory factory =
      Thread.ofPlatform().name("proofload-console-", 0).daemon().factory();
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0, MOST_AT_ONCE, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), factory);
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, factory);
  private final Duration patience;
  private final HttpServer server;

  /** Takes the port. {@code flag} is what the user would change if that fails. */
  public Listener(String host, int port, String flag) {
    this(host, port, flag, PATIENCE);
  }

  Listener(String host, int port, String flag, Duration patience) {
    this.patience = patience;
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

  public void serve(Function<Request, Reply> routes) {
    server.createContext("/", exchange -> answer(exchange, routes));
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

  private void answer(HttpExchange exchange, Function<Request, Reply> routes) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MOST_BODY + 1);
    READ_DEADLINE.get().cancel(false);
    Request request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            exchange.getRequestHeaders(),
            body);
    Reply reply =
        body.length > MOST_BODY
            ? Reply.text(413, "The request is over 64 KB. Put long values in the plan.")
            : routes.apply(request);
    Future<?> writeDeadline = deadline();
    try (exchange) {
      reply.send(exchange);
    } finally {
      writeDeadline.cancel(false);
    }
  }

  /** An interrupt closes the channel that a thread waits on. */
  private Future<?> deadline() {
    return timer.schedule(
        Thread.currentThread()::interrupt, patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Gives replies that are on their way a moment to leave. */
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
