package dev.proofload.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.proofload.BadInput;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * A small shop on loopback that counts its own requests. It stores nothing per visitor: sessions,
 * tokens and orders are signed values, so its memory is flat under any load.
 */
public final class Shop implements AutoCloseable {
  private static final int BACKLOG = 8192;

  static {
    // The JDK's defaults add 40 ms to each reply, and drop connections beyond 200 idle ones.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "100000");
    System.setProperty("sun.net.httpserver.idleInterval", "600");
  }

  private final Map<String, Function<Call, Reply>> routes;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  Shop(int port, Duration tokenLife, LongSupplier nanos) {
    Tickets tickets = new Tickets(nanos);
    Accounts accounts = new Accounts(tickets, tokenLife);
    Store store = new Store(tickets);
    routes =
        Map.ofEntries(
            Map.entry("GET /", store::home),
            Map.entry("GET /items/{id}", store::item),
            Map.entry("GET /search", store::search),
            Map.entry("POST /carts", store::newCart),
            Map.entry("POST /carts/{id}/pay", store::pay),
            Map.entry("GET /login", accounts::form),
            Map.entry("POST /login", accounts::login),
            Map.entry("GET /account", accounts::account),
            Map.entry("POST /oauth/token", accounts::token),
            Map.entry("POST /orders", accounts.needingToken(store::newOrder)),
            Map.entry("GET /orders/{id}", accounts.needingToken(store::order)));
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

  /** Starts on a free port, with tokens that last a minute. */
  public static Shop start() {
    return start(0, Duration.ofMinutes(1));
  }

  /** Starts on a port, or on a free one for 0. */
  public static Shop start(int port, Duration tokenLife) {
    return new Shop(port, tokenLife, System::nanoTime);
  }

  /** As in {@code http://127.0.0.1:8080}. */
  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Every request so far, but for those to {@code /stats}. */
  public long requests() {
    return counts.values().stream().mapToLong(LongAdder::sum).sum();
  }

  /** Requests by route, such as {@code POST /carts/{id}/pay}. */
  public Map<String, Long> requestsByRoute() {
    Map<String, Long> sums = new TreeMap<>();
    counts.forEach((route, count) -> sums.put(route, count.sum()));
    return sums;
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(Call.read(exchange));
      reply.headers().forEach(exchange.getResponseHeaders()::add);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      byte[] body = head ? new byte[0] : reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply answer(Call call) {
    if (call.route().equals("GET /stats")) {
      return Reply.json(200, Map.of("requests", requests(), "routes", requestsByRoute()));
    }
    Function<Call, Reply> route = routes.get(call.route());
    counts
        .computeIfAbsent(route == null ? "other" : call.route(), k -> new LongAdder())
        .increment();
    try {
      return route == null ? Reply.error(404, "no such page") : route.apply(call);
    } catch (IllegalArgumentException e) {
      return Reply.error(400, "malformed request");
    }
  }
}
