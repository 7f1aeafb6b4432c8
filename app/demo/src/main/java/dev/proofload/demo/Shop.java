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
  private final Map<String, Function<DemoRequest, DemoResponse>> routes;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final DemoServer server;

  Shop(int port, Duration tokenLife, LongSupplier nanos) {
    SignedTokens tokens = new SignedTokens(nanos);
    ShopAccounts accounts = new ShopAccounts(tokens, tokenLife);
    ShopApi api = new ShopApi(tokens);
    CheckoutPages checkout = new CheckoutPages(tokens);
    routes =
        Map.ofEntries(
            Map.entry("GET /", api::home),
            Map.entry("GET /items/{id}", api::item),
            Map.entry("GET /search", api::search),
            Map.entry("POST /carts", api::newCart),
            Map.entry("POST /carts/{id}/pay", api::pay),
            Map.entry("GET /shop", checkout::itemsPage),
            Map.entry("GET /shop.css", DemoResponse::styleSheet),
            Map.entry("POST /baskets", checkout::newBasket),
            Map.entry("GET /baskets/{id}", checkout::basket),
            Map.entry("POST /baskets/{id}/pay", checkout::pay),
            Map.entry("GET /login", accounts::form),
            Map.entry("POST /login", accounts::login),
            Map.entry("GET /account", accounts::account),
            Map.entry("POST /oauth/token", accounts::token),
            Map.entry("POST /orders", accounts.requireToken(api::newOrder)),
            Map.entry("POST /orders/{id}/cancel", accounts.requireToken(api::cancel)),
            Map.entry("GET /orders/{id}", accounts.requireToken(api::order)));
    server = new DemoServer(port, this::handle);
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

  private DemoResponse handle(DemoRequest request) {
    if (request.route().equals("GET /stats")) {
      return DemoResponse.json(200, Map.of("requests", requests(), "routes", requestsByRoute()));
    }
    Function<DemoRequest, DemoResponse> route = routes.get(request.route());
    counts
        .computeIfAbsent(route == null ? "other" : request.route(), k -> new LongAdder())
        .increment();
    try {
      return route == null ? DemoResponse.error(404, "no such page") : route.apply(request);
    } catch (IllegalArgumentException e) {
      return DemoResponse.error(400, "malformed request");
    }
  }
}
