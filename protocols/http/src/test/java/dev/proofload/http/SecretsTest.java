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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  private static final String JSON = "Content-Type: application/json";

  @Test
  void whatAServerEchoesIsAbsentFromTheRunFolder(@TempDir Path temp) throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(
            request ->
                reply(
                    500,
                    "Set-Cookie: a=hush-cookie",
                    "I saw hush-cookie, hush-login and " + request.replaceAll("[=\"]", " ")))) {
      String base = server.url().replace("//", "//ann:hush-login@");
      Path folder = temp.resolve("run");
      Result result =
          plan(
                  1,
                  2,
                  user -> {
                    Request request =
                        Http.of(user, base)
                            .post("/a;s=1/{id}?k=hush-literal", "hush-path")
                            .query("q", "hush query")
                            .header("X-Own", "hush-header");
                    (user.iteration() == 0
                            ? request.named("form").form("f", "hush form")
                            : request.json(Map.of("j", "hush-json")))
                        .send();
                  })
              .using(DEFAULTS.header("X-All", "hush-default"))
              .run(folder);

      assertThat(result.steps())
          .map(Result.Step::name)
          .containsExactlyInAnyOrder("form", "POST /a/{id}");
      assertThat(result.errors())
          .hasSize(2)
          .allMatch(error -> error.sample().contains("I saw ***"));
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          assertThat(file).content().doesNotContain("hush", "YW5uOmh1c2gtbG9naW4");
        }
      }
    }
  }

  @Test
  void aTryShowsEachExchangeWithSecretsMasked() throws Exception {
    List<String> lines = new ArrayList<>();
    try (ScriptedServer server =
        ScriptedServer.answering(
            request ->
                request.startsWith("POST")
                    ? reply(303, "Location: /me\r\nSet-Cookie: a=hush-cookie; Path=/", "")
                    : reply(200, JSON, "{\"name\":\"Ann\",\"token\":\"hush-new\"}"))) {
      plan(
              1,
              1,
              user ->
                  Http.of(user, server.url())
                      .post("/login")
                      .bearer("hush-bearer")
                      .form("user", "ann")
                      .form("password", "hush-pass")
                      .send())
          .tryOnce(lines::add);

      assertThat(String.join("\n", lines))
          .containsSubsequence(
              "> POST " + server.url() + "/login",
              "user=ann",
              "< HTTP/1.1 303",
              "> GET",
              "> Cookie: ***",
              "< HTTP/1.1 200",
              "Ann",
              "ok: POST /login")
          .doesNotContain("hush");
    }
  }

  @Test
  void usersShareOneTokenWhichIsFetchedOutsideTheFigures() throws Exception {
    try (ScriptedServer issuer =
            ScriptedServer.answering(
                r -> reply(200, JSON, "{\"access_token\":\"t1\",\"expires_in\":\"3600\"}"));
        ScriptedServer api = ScriptedServer.answering(request -> OK)) {
      Result result =
          plan(5, 4, user -> Http.of(user, api.url()).get("/").send())
              .using(
                  DEFAULTS.oauth2(OAuth2.clientCredentials(issuer.url(), "app", "s").scope("a b")))
              .run();

      assertThat(issuer.requests)
          .singleElement()
          .asString()
          .contains("Authorization: Basic YXBwOnM=")
          .endsWith("grant_type=client_credentials&scope=a%20b");
      assertThat(api.requests)
          .hasSize(20)
          .allMatch(r -> r.contains("Authorization: Bearer t1\r\n"));
      assertThat(result.total().count()).isEqualTo(20);
    }
  }

  @Test
  void theTokenIsRenewedBeforeItExpires() throws Exception {
    AtomicInteger issued = new AtomicInteger();
    try (ScriptedServer issuer =
            ScriptedServer.answering(
                r ->
                    reply(
                        200,
                        JSON,
                        "{\"access_token\":\"t"
                            + issued.incrementAndGet()
                            + "\",\"expires_in\":0.4}"));
        ScriptedServer api = ScriptedServer.answering(request -> OK)) {
      passing(
          api.url(),
          DEFAULTS.oauth2(OAuth2.clientCredentials(issuer.url(), "app", "").password("ann", "pw")),
          http -> {
            Request request = http.get("/");
            request.send();
            Thread.sleep(310);
            request.send();
          });

      assertThat(api.requests.getLast()).contains("Bearer t2");
      assertThat(issuer.requests.getLast()).endsWith("password=pw&client_id=app");
    }
  }

  @Test
  void aRefusedTokenFailsTheIterationAndHidesTheSecret() throws Exception {
    try (ScriptedServer issuer =
        ScriptedServer.answering(request -> reply(401, "", "hush-client is wrong"))) {
      HttpOptions options =
          DEFAULTS.oauth2(OAuth2.clientCredentials(issuer.url(), "app", "hush-client"));
      Result result = once(issuer.url(), options, http -> http.get("/").send());

      assertThat(error(result).kind()).isEqualTo("no OAuth2 token");
      assertThat(error(result).sample()).contains("HTTP 401").doesNotContain("hush");
    }
  }
}
