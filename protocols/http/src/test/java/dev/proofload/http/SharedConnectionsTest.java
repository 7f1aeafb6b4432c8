package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.testkit.Nginx;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedConnectionsTest {
  @Test
  void usersAreDealtEvenlyAndKeepTheirOwnCookies() {
    String echo = "add_header Set-Cookie me=$arg_me; return 200 '$connection $cookie_me';";
    Map<String, Integer> users = new ConcurrentHashMap<>();
    try (Nginx nginx = Nginx.start("http2", "location / {" + echo + "}")) {
      Scenario scenario =
          user -> {
            Http http = Http.of(user, nginx.url());
            String connection = http.get("/?me={id}", user.id()).send().text();
            http.close();
            assertThat(http.get("/").send().text()).isEqualTo(connection + user.id());
            users.merge(connection, 1, Integer::sum);
          };
      Result result = plan(256, 1, scenario).using(DEFAULTS.http2Connections(4)).run();

      assertThat(result.errors()).isEmpty();
      assertThat(users.values()).containsExactly(64, 64, 64, 64);
      assertThat(nginx.connections()).isEqualTo(4);
    }
  }

  /** A POST is never sent twice, so the server's count shows any that was. */
  @ParameterizedTest
  @CsvSource({
    "http2, http2_max_concurrent_streams 500, 120, 1, 1",
    "http2, http2_max_concurrent_streams 10, 120, 1, 24",
    "http2, keepalive_requests 40, 120, 9, 9",
    "ssl, keepalive_requests 1000, 20, 1, 20"
  })
  void aServersLimitsCostConnectionsAndNoErrors(
      String listen, String limit, int users, int least, int most) {
    try (Nginx nginx = Nginx.start(listen, limit + "; location / { return 200 ok; }")) {
      Result result =
          plan(users, 3, user -> Http.of(user, nginx.url()).post("/").send())
              .using(DEFAULTS.insecure(true).http2Connections(1))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isEqualTo(3L * users).isEqualTo(nginx.requests());
      assertThat(nginx.connections()).isBetween((long) least, (long) most);
    }
  }

  @Test
  void aSilentConnectionGetsNoMoreRequestsThoughOthersStillWaitOnIt() throws Exception {
    CountDownLatch first = new CountDownLatch(1);
    CountDownLatch second = new CountDownLatch(1);
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              peer.in.read();
              (peer.number == 0 ? first : second).countDown();
              second.await();
            })) {
      Scenario scenario =
          user -> {
            Http http = Http.of(user, server.url());
            if (user.id() == 1) {
              first.await();
              assertThatThrownBy(http.post("/brief").timeout(Duration.ofMillis(20))::send);
            }
            http.post("/patient").send();
          };
      Result result = plan(2, 1, scenario).using(DEFAULTS.http2Connections(1)).run();

      assertThat(server.sockets).hasSize(2);
      assertThat(result.errors())
          .filteredOn(error -> error.kind().equals("timeout"))
          .map(Result.ErrorCount::step)
          .containsExactly("POST /brief");
    }
  }

  @Test
  void aServerThatAllowsNoStreamIsNotDialledForEver() {
    try (Nginx nginx = Nginx.start("http2", "http2_max_concurrent_streams 0;")) {
      Result result =
          HttpRuns.once(nginx.url(), DEFAULTS.http2(true), http -> http.get("/").send());

      assertThat(error(result).kind()).isEqualTo("stream refused");
      assertThat(nginx.connections()).isEqualTo(2);
    }
  }

  @Test
  void impossibleShapesAreRefused() {
    assertThatThrownBy(() -> DEFAULTS.http2Connections(0)).isInstanceOf(BadInput.class);
    assertThatThrownBy(() -> DEFAULTS.http2Connections(4).newConnectionPerIteration(true))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("cannot each connect afresh");
  }
}
