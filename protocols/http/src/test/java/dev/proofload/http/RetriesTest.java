package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.ScriptedServer.OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.testkit.Nginx;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetriesTest {
  private static final Duration IDLE = Duration.ofMillis(300);

  private static ScriptedServer droppingEveryThird(boolean reset) throws Exception {
    AtomicInteger requests = new AtomicInteger();
    return new ScriptedServer(
        peer -> {
          for (peer.read(); requests.incrementAndGet() % 3 != 0; peer.read()) {
            peer.write(OK);
          }
          peer.socket.setSoLinger(reset, 0);
        });
  }

  @ParameterizedTest
  @CsvSource({"GET, true", "GET, false", "PUT, true", "POST, true"})
  void requestsThatAreDroppedOnBusyConnectionsAreErrors(String method, boolean reset)
      throws Exception {
    try (ScriptedServer server = droppingEveryThird(reset)) {
      Result result =
          plan(1, 30, user -> Http.of(user, server.url()).request(method, "/").send()).run();

      assertThat(server.requests).hasSize(30);
      assertThat(result.total().failed()).isEqualTo(10);
      assertThat(result.counters()).doesNotContainKey("http.retries");
      assertThat(result.passed()).isFalse();
    }
  }

  @Test
  void thinkTimeDoesNotHideThem() throws Exception {
    try (ScriptedServer server = droppingEveryThird(true)) {
      Result result =
          plan(
                  1,
                  11,
                  user -> {
                    user.think(IDLE);
                    Http.of(user, server.url()).get("/").send();
                  })
              .run();

      assertThat(server.requests).hasSize(12);
      assertThat(result.counters()).containsEntry("http.retries", 1L);
      assertThat(result.total().failed()).isEqualTo(3);
    }
  }

  @Test
  void aPostThatCrossesTheCloseOfAnIdleConnectionGoesAgainAndTheNextAvoidsIt() throws Exception {
    // It closes on the first byte of a second request, which is the race at its worst.
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              peer.answer(OK);
              peer.in.read();
            })) {
      Result result =
          plan(
                  1,
                  3,
                  user -> {
                    Http.of(user, server.url()).post("/").body("x").send();
                    user.think(IDLE.multipliedBy(user.iteration() == 1 ? 2 : 1));
                  })
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(server.requests).hasSize(3);
      assertThat(result.counters()).containsEntry("http.retries", 1L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ssl", "http2"})
  void postsWhoseThinkTimeIsTheServersIdleTimeoutAreEachHandledOnce(String listen) {
    try (Nginx nginx = Nginx.start(listen, "keepalive_timeout 700ms; return 200 ok;")) {
      Result result =
          plan(
                  50,
                  4,
                  user -> {
                    user.think(Duration.ofMillis(user.iteration() == 0 ? 0 : 700));
                    Http.of(user, nginx.url()).post("/").body("x").send();
                  })
              .using(DEFAULTS.insecure(true).http2(listen.equals("http2")))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isEqualTo(200).isEqualTo(nginx.requests());
    }
  }
}
