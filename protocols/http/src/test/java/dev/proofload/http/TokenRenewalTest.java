package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.ScriptedServer.OK;
import static dev.proofload.http.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenRenewalTest {
  private static final String REFUSED = reply(401, "", "");

  private static ScriptedServer issuer(String more) throws IOException {
    AtomicInteger issued = new AtomicInteger();
    return ScriptedServer.answering(
        r ->
            reply(200, "", "{\"access_token\":\"t" + issued.incrementAndGet() + "\"" + more + "}"));
  }

  private static HttpOptions using(ScriptedServer issuer) {
    return DEFAULTS.oauth2(OAuth2.clientCredentials(issuer.url(), "app", "s"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",\"expires_in\":0", ",\"expires_in\":3600"})
  void aRevokedTokenIsRenewedOnceForAllUsers(String expiry) throws Exception {
    CountDownLatch allHoldTheFirst = new CountDownLatch(5);
    try (ScriptedServer issuer = issuer(expiry);
        ScriptedServer api =
            new ScriptedServer(
                peer -> {
                  peer.answer(OK);
                  peer.read();
                  allHoldTheFirst.countDown();
                  allHoldTheFirst.await();
                  peer.write(REFUSED);
                  while (true) {
                    peer.write(peer.read().contains("Bearer t2\r\n") ? OK : REFUSED);
                  }
                })) {
      Result result =
          plan(5, 4, user -> Http.of(user, api.url()).post("/").json("[1]").send())
              .using(using(issuer))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isEqualTo(20);
      assertThat(result.counters()).containsEntry("http.status.401", 5L);
      assertThat(result.counters()).containsEntry("http.retries", 5L);
      assertThat(issuer.requests).hasSize(2);
      assertThat(api.requests).hasSize(25).allMatch(request -> request.endsWith("[1]"));
    }
  }

  @Test
  void a401ThatNoTokenCuresFailsAndDoesNotFloodTheIssuer() throws Exception {
    try (ScriptedServer issuer = issuer("");
        ScriptedServer api = ScriptedServer.answering(request -> REFUSED)) {
      Result result =
          plan(1, 10, user -> Http.of(user, api.url()).get("/").send()).using(using(issuer)).run();

      assertThat(error(result).kind()).isEqualTo("HTTP 401");
      assertThat(error(result).count()).isEqualTo(10);
      assertThat(issuer.requests).hasSize(2);
    }
  }

  @Test
  void a401ThatIsExpectedOrIsForOtherCredentialsRenewsNothing() throws Exception {
    try (ScriptedServer issuer = issuer("");
        ScriptedServer api = ScriptedServer.answering(request -> REFUSED)) {
      passing(
          api.url(),
          using(issuer),
          http -> {
            http.get("/").expect(401).send();
            http.get("/").bearer("own").anyStatus().send();
          });

      assertThat(issuer.requests).hasSize(1);
      assertThat(api.requests).hasSize(2);
    }
  }

  @Test
  void aRenewalThatIsRefusedFailsTheStepOnce() throws Exception {
    AtomicInteger asked = new AtomicInteger();
    String token = reply(200, "", "{\"access_token\":\"t1\"}");
    try (ScriptedServer issuer =
            ScriptedServer.answering(r -> asked.getAndIncrement() == 0 ? token : REFUSED);
        ScriptedServer api = ScriptedServer.answering(request -> REFUSED)) {
      Result result = once(api.url(), using(issuer), http -> http.get("/").send());

      assertThat(error(result).kind()).isEqualTo("no OAuth2 token");
      assertThat(error(result).count()).isEqualTo(1);
      assertThat(result.step("GET /").count()).isEqualTo(1);
    }
  }

  @Test
  void requestsAtOnceAndStreamsShareOneRenewal() throws Exception {
    String events = reply(200, "Content-Type: text/event-stream", "data: hi\n\n");
    AtomicInteger valid = new AtomicInteger(2);
    try (ScriptedServer issuer = issuer("");
        ScriptedServer api =
            ScriptedServer.answering(r -> r.contains("Bearer t" + valid) ? events : REFUSED)) {
      passing(
          api.url(),
          using(issuer),
          http -> {
            http.all(http.get("/a"), http.get("/b"), http.get("/c"));
            valid.set(3);
            try (Events stream = http.get("/events").events()) {
              assertThat(stream.receive("first").data()).isEqualTo("hi");
            }
          });

      assertThat(issuer.requests).hasSize(3);
    }
  }
}
