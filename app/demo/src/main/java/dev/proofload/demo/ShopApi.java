package dev.proofload.demo;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The goods, carts and orders. Searching and paying sleep for a few milliseconds to simulate work.
 */
final class ShopApi {
  private static final int ITEMS = 5000;
  private static final Duration ORDER_TIME = Duration.ofMillis(300);
  private static final List<String> GOODS = List.of("anvil", "bolt", "chain", "hook", "rope");

  private final AtomicLong carts = new AtomicLong();
  private final AtomicLong orders = new AtomicLong();
  private final SignedTokens tokens;

  ShopApi(SignedTokens tokens) {
    this.tokens = tokens;
  }

  DemoResponse home(DemoRequest request) {
    return DemoResponse.page(
        """
        <h1>Demo shop</h1>
        <a href="/items/1">An item</a> <a href="/search?q=rope">Search</a>
        <a href="/login">Log in to buy</a> <a href="/stats">Requests so far</a>
        """);
  }

  DemoResponse item(DemoRequest request) {
    return isUpTo(request.id(), ITEMS)
        ? DemoResponse.json(200, describe(Integer.parseInt(request.id())))
        : DemoResponse.error(404, "items go from 1 to " + ITEMS);
  }

  DemoResponse search(DemoRequest request) {
    String query = request.parameter("q");
    simulateWork(2);
    var found =
        IntStream.rangeClosed(1, 25)
            .filter(id -> GOODS.get(id % GOODS.size()).contains(query))
            .mapToObj(ShopApi::describe);
    return DemoResponse.json(200, Map.of("query", query, "items", found.toList()));
  }

  DemoResponse newCart(DemoRequest request) {
    return DemoResponse.json(201, Map.of("id", Long.toString(carts.incrementAndGet())));
  }

  DemoResponse pay(DemoRequest request) {
    if (!isUpTo(request.id(), carts.get())) {
      return DemoResponse.error(404, "no such cart");
    }
    simulateWork(5);
    return DemoResponse.json(200, Map.of("id", request.id(), "status", "PAID"));
  }

  DemoResponse newOrder(DemoRequest request) {
    String id = tokens.issue("order", Long.toString(orders.incrementAndGet()));
    return DemoResponse.json(202, Map.of("id", id, "status", "PENDING"));
  }

  DemoResponse order(DemoRequest request) {
    return order(request, "PENDING");
  }

  /** Only the response shows the cancellation, since the shop stores no orders. */
  DemoResponse cancel(DemoRequest request) {
    return order(request, "CANCELLED");
  }

  private DemoResponse order(DemoRequest request, String unlessDone) {
    return tokens
        .verify("order", request.id())
        .map(order -> order.age().compareTo(ORDER_TIME) < 0 ? unlessDone : "DONE")
        .map(status -> DemoResponse.json(200, Map.of("id", request.id(), "status", status)))
        .orElseGet(() -> DemoResponse.error(404, "no such order"));
  }

  static String name(int id) {
    return GOODS.get(id % GOODS.size()) + " " + id;
  }

  private static Map<String, Object> describe(int id) {
    return Map.of("id", id, "name", name(id), "price", (id % 97) + 3);
  }

  private static boolean isUpTo(String id, long max) {
    return id.matches("[1-9]\\d{0,17}") && Long.parseLong(id) <= max;
  }

  /** Takes the given time, and a random tail that is half as long on average. */
  private static void simulateWork(int millis) {
    LockSupport.parkNanos(
        (long) (millis * 1e6 * (1 + ThreadLocalRandom.current().nextExponential() / 2)));
  }
}
