package dev.proofload.examples;

import dev.proofload.Scenario;
import dev.proofload.StateTable;
import dev.proofload.User;
import dev.proofload.http.Http;
import dev.proofload.http.OAuth2;
import java.time.Duration;

/** A state table does what the order's state calls for, and the shop decides that state. */
public class Ex08OrderLife implements Scenario {
  record Order(String id, String status) {}

  // spotless:off
  private final StateTable<Order> table = StateTable.of(Order::status)
      .when("PENDING").chance(0.05).then("cancel", this::cancel)
      .when("PENDING").then("check", this::check)
      .when("DONE").end("delivered")
      .when("CANCELLED").end("cancelled")
      .build();
  // spotless:on

  private Http http;

  @Override
  public void start(User user) {
    String base = user.setting("base");
    OAuth2 client = OAuth2.clientCredentials(base + "/oauth/token", "demo", "demo-secret");
    http = Http.of(user, base).configure(options -> options.oauth2(client));
  }

  @Override
  public void run(User user) throws Exception {
    table.drive(user, http.post("/orders").send().json(Order.class));
  }

  private Order check(User user, Order order) {
    user.think(Duration.ofMillis(100));
    return http.get("/orders/{id}", order.id()).send().json(Order.class);
  }

  /** The shop may answer that it is too late, and the table needs no row for that. */
  private Order cancel(User user, Order order) {
    return http.post("/orders/{id}/cancel", order.id()).send().json(Order.class);
  }
}
