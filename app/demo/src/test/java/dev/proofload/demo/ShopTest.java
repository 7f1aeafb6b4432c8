package dev.proofload.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.store.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ShopTest {
  private final AtomicLong nanos = new AtomicLong();
  @AutoClose private final Shop shop = new Shop(0, Duration.ofSeconds(60), nanos::get);
  @AutoClose private final HttpClient client = HttpClient.newHttpClient();

  /** A POST when there is a body. */
  private HttpResponse<String> send(String path, String body, String... header) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(shop.url() + path));
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(body));
    }
    if (header.length > 0) {
      request.headers(header);
    }
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String field(HttpResponse<String> reply, String name) {
    return Json.MAPPER.readTree(reply.body()).required(name).asString();
  }

  private static String cookie(HttpResponse<String> reply) {
    return reply.headers().firstValue("Set-Cookie").orElseThrow().replaceFirst(";.*", "");
  }

  @Test
  void sellsOnlyToCartsThatExistAndCountsEachRequest() throws Exception {
    String cart = field(send("/carts", "{}"), "id");
    assertThat(field(send("/carts/" + cart + "/pay", ""), "status")).isEqualTo("PAID");
    assertThat(send("/carts/99/pay", "").statusCode()).isEqualTo(404);
    assertThat(field(send("/search?q=a%26b", null), "query")).isEqualTo("a&b");
    assertThat(send("/nowhere", null).statusCode()).isEqualTo(404);
    assertThat(field(send("/stats", null), "requests")).isEqualTo("5");
    assertThat(shop.requestsByRoute())
        .isEqualTo(
            Map.of("POST /carts", 1L, "POST /carts/{id}/pay", 2L, "GET /search", 1L, "other", 1L));
  }

  @Test
  void loginNeedsTheFormsTokenItsCookieAndThePassword() throws Exception {
    var form = send("/login", null);
    String csrf = "&_csrf=" + form.body().replaceFirst("(?s).*value=\"(\\w+)\".*", "$1");
    assertThat(send("/login", "user=user7&password=secret7" + csrf).statusCode()).isEqualTo(403);
    var wrong = send("/login", "user=user7&password=secret8" + csrf, "Cookie", cookie(form));
    assertThat(wrong.statusCode()).isEqualTo(401);
    assertThat(send("/account", null, "Cookie", cookie(form)).statusCode()).isEqualTo(401);
    var login = send("/login", "user=user7&password=secret7" + csrf, "Cookie", cookie(form));
    assertThat(field(send("/account", null, "Cookie", cookie(login)), "user")).isEqualTo("user7");
  }

  @Test
  void ordersRipenAndTokensExpire() throws Exception {
    String grant = "grant_type=client_credentials&client_id=demo&client_secret=";
    assertThat(send("/oauth/token", grant + "wrong").statusCode()).isEqualTo(401);
    String[] bearer = {
      "Authorization",
      "Bearer " + field(send("/oauth/token", grant + "demo-secret"), "access_token")
    };
    String order = "/orders/" + field(send("/orders", "{}", bearer), "id");
    assertThat(field(send(order, null, bearer), "status")).isEqualTo("PENDING");
    nanos.set(Duration.ofSeconds(59).toNanos());
    assertThat(field(send(order, null, bearer), "status")).isEqualTo("DONE");
    nanos.set(Duration.ofSeconds(60).toNanos());
    assertThat(send(order, null, bearer).statusCode()).isEqualTo(401);
  }
}
