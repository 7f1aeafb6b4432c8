package dev.proofload.demo;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The goods, carts and orders. Searching and paying take a few milliseconds, as if they worked. */
final class Store {
  private static final int ITEMS = 5000;
  private static final Duration ORDER_TIME = Duration.ofMillis(300);
  private static final List<String> GOODS = List.of("anvil", "bolt", "chain", "hook", "rope");

  private final AtomicLong carts = new AtomicLong();
  private final AtomicLong orders = new AtomicLong();
  private final Tickets tickets;

  Store(Tickets tickets) {
    this.tickets = tickets;
  }

  Reply home(Call call) {
    return Reply.page(
        """
        <h1>Demo shop</h1>
        <a href="/items/1">An item</a> <a href="/search?q=rope">Search</a>
        <a href="/login">Log in to buy</a> <a href="/stats">Requests so far</a>
        """);
  }

  Reply item(Call call) {
    return isUpTo(call.id(), ITEMS)
        ? Reply.json(200, describe(Integer.parseInt(call.id())))
        : Reply.error(404, "items go from 1 to " + ITEMS);
  }

  Reply search(Call call) {
    String query = call.parameter("q");
    work(2);
    var found =
        IntStream.rangeClosed(1, 25)
            .filter(id -> GOODS.get(id % GOODS.size()).contains(query))
            .mapToObj(Store::describe);
    return Reply.json(200, Map.of("query", query, "items", found.toList()));
  }

  Reply newCart(Call call) {
    return Reply.json(201, Map.of("id", Long.toString(carts.incrementAndGet())));
  }

  Reply pay(Call call) {
    if (!isUpTo(call.id(), carts.get())) {
      return Reply.error(404, "no such cart");
    }
    work(5);
    return Reply.json(200, Map.of("id", call.id(), "status", "PAID"));
  }

  Reply newOrder(Call call) {
    String id = tickets.issue("order", Long.toString(orders.incrementAndGet()));
    return Reply.json(202, Map.of("id", id, "status", "PENDING"));
  }

  Reply order(Call call) {
    return order(call, "PENDING");
  }

  /** Only the reply says so, since the shop stores no orders. */
  Reply cancel(Call call) {
    return order(call, "CANCELLED");
  }

  private Reply order(Call call, String unlessDone) {
    return tickets
        .check("order", call.id())
        .map(order -> order.age().compareTo(ORDER_TIME) < 0 ? unlessDone : "DONE")
        .map(status -> Reply.json(200, Map.of("id", call.id(), "status", status)))
        .orElseGet(() -> Reply.error(404, "no such order"));
  }

  static String name(int id) {
    return GOODS.get(id % GOODS.size()) + " " + id;
  }

  private static Map<String, Object> describe(int id) {
    return Map.of("id", id, "name", name(id), "price", (id % 97) + 3);
  }

  private static boolean isUpTo(String id, long most) {
    return id.matches("[1-9]\\d{0,17}") && Long.parseLong(id) <= most;
  }

  /** Takes the given time, and a random tail that is half as long on average. */
  private static void work(int millis) {
    LockSupport.parkNanos(
        (long) (millis * 1e6 * (1 + ThreadLocalRandom.current().nextExponential() / 2)));
  }
}
