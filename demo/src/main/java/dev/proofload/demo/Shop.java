package dev.proofload.demo;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * A small shop on loopback that counts its own requests. It stores nothing per visitor: sessions,
 * tokens and orders are signed values, so its memory is flat under any load.
 */
public final class Shop implements AutoCloseable {
  private final Map<String, Function<Call, Reply>> routes;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final Server server;

  Shop(int port, Duration tokenLife, LongSupplier nanos) {
    Tickets tickets = new Tickets(nanos);
    Accounts accounts = new Accounts(tickets, tokenLife);
    Store store = new Store(tickets);
    Till till = new Till(tickets);
    routes =
        Map.ofEntries(
            Map.entry("GET /", store::home),
            Map.entry("GET /items/{id}", store::item),
            Map.entry("GET /search", store::search),
            Map.entry("POST /carts", store::newCart),
            Map.entry("POST /carts/{id}/pay", store::pay),
            Map.entry("GET /shop", till::shelf),
            Map.entry("GET /shop.css", Reply::style),
            Map.entry("POST /baskets", till::newBasket),
            Map.entry("GET /baskets/{id}", till::basket),
            Map.entry("POST /baskets/{id}/pay", till::pay),
            Map.entry("GET /login", accounts::form),
            Map.entry("POST /login", accounts::login),
            Map.entry("GET /account", accounts::account),
            Map.entry("POST /oauth/token", accounts::token),
            Map.entry("POST /orders", accounts.needingToken(store::newOrder)),
            Map.entry("POST /orders/{id}/cancel", accounts.needingToken(store::cancel)),
            Map.entry("GET /orders/{id}", accounts.needingToken(store::order)));
    server = new Server(port, this::answer);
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
    return server.url();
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
    server.close();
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
