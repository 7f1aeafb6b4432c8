package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.HttpRuns.send;
import static dev.proofload.http.ScriptedServer.OK;
import static dev.proofload.http.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawResponsesTest {
  @Test
  void repliesWithNoBodyAreNotAwaitedOrInflated() throws Exception {
    String headers = " X\r\nContent-Length: 50\r\nContent-Encoding: gzip\r\n\r\n";
    try (ScriptedServer server =
        ScriptedServer.answering(
            request -> "HTTP/1.1 " + request.split("[/ ]+", -1)[1] + headers)) {
      passing(
          server.url(),
          http -> {
            assertThat(http.get("/204").send().text()).isEmpty();
            assertThat(http.get("/304").send().text()).isEmpty();
            assertThat(http.head("/200").send().text()).isEmpty();
          });
      assertThat(server.sockets).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void anErrorsTextIsShownAlthoughBodiesAreDropped(int padding) throws Exception {
    String text = "The pool is empty" + ".".repeat(padding);
    String error = "HTTP/1.1 503 X\r\nContent-Length: " + text.length() + "\r\n\r\n" + text;
    try (ScriptedServer server = ScriptedServer.answering(request -> error)) {
      Result result = once(server.url(), http -> http.get("/").discardBody().send());

      assertThat(error(result).sample()).startsWith("The pool is empty");
    }
  }

  @Test
  void aBodyMayEndAtClose() throws Exception {
    try (ScriptedServer server =
        new ScriptedServer(peer -> peer.answer("HTTP/1.0 200 OK\r\n\r\nall of it"))) {
      passing(
          server.url(),
          http -> {
            assertThat(http.post("/").send().text()).isEqualTo("all of it");
            assertThat(http.post("/").send().text()).isEqualTo("all of it");
          });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 10\r\n\r\nhalf",
        "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
        "Content-Len"
      })
  void aCloseInTheMiddleIsAFailure(String rest) throws Exception {
    try (ScriptedServer server =
        new ScriptedServer(peer -> peer.answer("HTTP/1.1 200 OK\r\n" + rest))) {
      Result result = once(server.url(), http -> http.get("/").send());

      assertThat(error(result).kind()).isEqualTo("reply cut short");
      assertThat(result.counters()).doesNotContainKey("http.status.200");
    }
  }

  @Test
  void interimRepliesAreNotSamples() throws Exception {
    String all =
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
            + reply(201, "", "made");
    try (ScriptedServer server = ScriptedServer.answering(request -> all)) {
      Result result = passing(server.url(), http -> http.post("/").expect(201).send());

      assertThat(result.total().count()).isEqualTo(1);
      assertThat(result.counters())
          .containsOnlyKeys("http.status.201", "bytes.sent", "bytes.received")
          .containsEntry("bytes.received", (long) all.length());
    }
  }

  @Test
  void aNewConnectionThatIsClosedIsNotRetried() throws Exception {
    try (ScriptedServer server = new ScriptedServer(ScriptedServer.Peer::read)) {
      assertThat(error(once(server.url(), http -> http.get("/").send())).kind())
          .isEqualTo("connection closed");
      assertThat(server.requests).hasSize(1);
    }
  }

  @Test
  void bytesAfterAReplyAreNeverTakenForTheNext() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(request -> OK + reply(500, "", "extra"))) {
      plan(1, 3, user -> Http.of(user, server.url()).get("/").send()).run().assertPassed();
    }
  }

  @Test
  void anotherProtocolFailsAtOnce() throws Exception {
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              peer.answer("SSH-2.0-x\r\n");
              peer.awaitClose();
            })) {
      assertThat(error(once(server.url(), http -> http.get("/").send())).kind())
          .isEqualTo("bad reply");
    }
  }

  @Test
  void anEndlessBodyTimesOut() throws Exception {
    try (ScriptedServer server = pouring("HTTP/1.1 200 OK\r\n\r\n", Long.MAX_VALUE)) {
      HttpOptions options = DEFAULTS.timeout(Duration.ofMillis(300));
      assertThat(error(once(server.url(), options, http -> http.get("/").send())).kind())
          .isEqualTo("timeout");
    }
  }

  @Test
  void aBodyOverTheLimitIsCountedButCannotBeRead() throws Exception {
    long size = 64 << 20;
    try (ScriptedServer server =
        pouring("HTTP/1.1 200 OK\r\nContent-Length: " + size + "\r\n\r\n", size)) {
      Response response = send(server.url(), DEFAULTS, http -> http.get("/"));

      assertThat(response.size()).isEqualTo(size);
      assertThatThrownBy(response::text).hasMessageContaining("maxBody");
    }
  }

  @Test
  void aDiscardedBodyIsCounted() throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      Response response = send(server.url(), DEFAULTS, http -> http.get("/").discardBody());

      assertThat(response.size()).isEqualTo(2);
      assertThatThrownBy(response::text).hasMessageContaining("dropped");
    }
  }

  @Test
  void latencyEndsWithTheBodyAndLeavesOutChecks() throws Exception {
    CountDownLatch checked = new CountDownLatch(1);
    AtomicLong sent = new AtomicLong();
    AtomicLong checkBegan = new AtomicLong();
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              peer.answer("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n");
              Thread.sleep(1000);
              peer.write("ok");
              checked.await();
            })) {
      Result result =
          passing(
              server.url(),
              http -> {
                sent.set(System.nanoTime());
                http.get("/")
                    .check(
                        response -> {
                          checkBegan.set(System.nanoTime());
                          new CompletableFuture<>()
                              .completeOnTimeout(1, 200, TimeUnit.MILLISECONDS)
                              .join();
                          checked.countDown();
                        })
                    .send();
              });

      assertThat(result.step("GET /").serviceMs().max())
          .isBetween(1000.0, (checkBegan.get() - sent.get()) / 1e6);
    }
  }

  @Test
  void aFailedCheckFailsItsRequestOnce() throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      Result result =
          once(
              server.url(),
              http -> http.get("/").check("is no", r -> r.text().equals("no")).send());

      assertThat(error(result).kind()).isEqualTo("check failed: is no");
      assertThat(result.step("GET /").failed()).isEqualTo(1);
    }
  }

  @Test
  void nothingListens() {
    String address = "127.0.0.1:" + Programs.freePort();
    Result result = plan(4, 5, user -> Http.of(user, "http://" + address).get("/").send()).run();

    assertThat(error(result).kind()).isEqualTo("connection refused");
    assertThat(error(result).count()).isEqualTo(20);
    assertThat(error(result).sample()).contains(address);
  }

  @Test
  void requestsThatShareAFailedConnectionAreEachListed() {
    Result result =
        once(
            "http://127.0.0.1:" + Programs.freePort(),
            DEFAULTS.http2(true),
            http -> http.all(http.get("/"), http.get("/"), http.get("/")));

    assertThat(error(result).count()).isEqualTo(result.total().failed()).isEqualTo(3);
  }

  @Test
  void aServerThatNeverAnswersHasItsWorkCutAndItsConnectionsClosed() throws Exception {
    CountDownLatch closed = new CountDownLatch(2);
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              peer.awaitClose();
              closed.countDown();
            })) {
      Result result =
          Plan.of(
                  () -> user -> Http.of(user, server.url()).get("/").send(),
                  Load.users(2, Duration.ofMillis(600)))
              .grace(Duration.ofMillis(200))
              .run();

      assertThat(result.passed()).isFalse();
      assertThat(result.iterations().cut()).isEqualTo(2);
      closed.await();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLateReplyIsNeverTakenForTheNext(boolean within) throws Exception {
    Duration brief = Duration.ofMillis(100);
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              while (true) {
                if (peer.read().contains("/slow")) {
                  peer.answer(reply(500, "", "late"));
                }
                peer.write(OK);
              }
            })) {
      Result result =
          plan(
                  1,
                  3,
                  user -> {
                    Http http = Http.of(user, server.url());
                    if (user.iteration() != 1) {
                      http.get("/quick").send();
                    } else if (within) {
                      user.within(brief, () -> http.get("/slow").send());
                    } else {
                      http.get("/slow").timeout(brief).send();
                    }
                  })
              .run();

      assertThat(error(result).kind()).isEqualTo("timeout");
      assertThat(result.step("GET /quick").failed()).isZero();
      assertThat(result.iterations().latencyMs().max()).isBetween(100.0, 20_000.0);
    }
  }

  @Test
  void requestsSentAtOnceOverlapAndAllAreCounted() throws Exception {
    CountDownLatch together = new CountDownLatch(3);
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              String request = peer.read();
              together.countDown();
              together.await();
              peer.write(request.contains("/bad") ? reply(503, "", "") : OK);
            })) {
      Result result =
          plan(
                  1,
                  1,
                  user -> {
                    Http http = Http.of(user, server.url());
                    user.step(
                        "page", () -> http.all(http.get("/bad"), http.get("/a"), http.get("/a")));
                  })
              .run();

      assertThat(error(result).kind()).isEqualTo("HTTP 503");
      assertThat(result.total().count()).isEqualTo(3);
      assertThat(result.total().failed()).isEqualTo(1);
      assertThat(result.step("page").group()).isTrue();
    }
  }

  private static final AtomicReference<Http> FOR_INITIALISER = new AtomicReference<>();

  private static final class Lazy {
    static final String TEXT = FOR_INITIALISER.get().get("/").send().text();
  }

  @Test
  void aStaticInitialiserMaySendARequest() throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      passing(
          server.url(),
          http -> {
            FOR_INITIALISER.set(http);
            assertThat(Lazy.TEXT).isEqualTo("ok");
          });
    }
  }

  private static ScriptedServer pouring(String head, long size) throws IOException {
    return new ScriptedServer(
        peer -> {
          peer.answer(head);
          byte[] block = new byte[1 << 16];
          for (long sent = 0; sent < size; sent += block.length) {
            peer.socket.getOutputStream().write(block);
          }
        });
  }
}
