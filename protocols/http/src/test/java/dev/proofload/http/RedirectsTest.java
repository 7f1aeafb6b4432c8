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

import dev.proofload.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedirectsTest {
  @ParameterizedTest
  @CsvSource({"301, GET", "302, GET", "303, GET", "307, POST", "308, POST"})
  void theStatusDecidesTheMethod(int status, String method) throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(
            r -> r.contains("/a/old") ? reply(status, "Location: ../new?x=1", "") : OK)) {
      Result result = passing(server.url(), http -> http.post("/a/old").json("[1]").send());

      String second = server.requests.get(1);
      assertThat(second).startsWith(method + " /new?x=1 ");
      assertThat(second.endsWith("[1]")).isEqualTo(method.equals("POST"));
      assertThat(second.contains("Content-Type")).isEqualTo(method.equals("POST"));
      assertThat(result.total().count()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"301, PUT, PUT", "302, PATCH, PATCH", "302, DELETE, DELETE", "303, PUT, GET"})
  void onlyA303TurnsOtherWritesIntoReads(int status, String first, String second) throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(
            r -> r.contains("/old") ? reply(status, "Location: /new", "") : OK)) {
      passing(server.url(), http -> http.request(first, "/old").json("[1]").send());

      assertThat(server.requests.get(1))
          .startsWith(second + " /new ")
          .endsWith(second.equals("GET") ? "\r\n\r\n" : "[1]");
    }
  }

  @Test
  void aLoopFailsAtTheLimitAndARedirectCanBeTheResponse() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(request -> reply(302, "Location: /", ""))) {
      assertThat(error(once(server.url(), http -> http.get("/").send())).kind())
          .isEqualTo("too many redirects");
      assertThat(server.requests).hasSize(11);
      assertThat(send(server.url(), DEFAULTS.redirects(0), http -> http.get("/")).status())
          .isEqualTo(302);
      assertThat(send(server.url(), DEFAULTS, http -> http.get("/").expect(302)).header("location"))
          .isEqualTo("/");
    }
  }

  @Test
  void aLocationThatIsNotHttpFailsOnlyItsRequest() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(request -> reply(302, "Location: app://done", ""))) {
      assertThat(error(once(server.url(), http -> http.get("/").send())).kind())
          .isEqualTo("bad redirect");
    }
  }

  @Test
  void credentialsDoNotGoToAnotherOrigin() throws Exception {
    try (ScriptedServer other = ScriptedServer.answering(request -> OK);
        ScriptedServer home =
            ScriptedServer.answering(request -> reply(307, "Location: " + other.url(), ""))) {
      passing(
          home.url(),
          DEFAULTS.bearer("hush1").header("X-Tenant", "hush2").header("Accept", "text/html"),
          http -> {
            http.get("/").header("X-Api", "hush3").header("Cookie", "a=hush4").send();
            http.get(other.url() + "/next").send();
          });

      assertThat(home.requests.getFirst()).contains("hush1", "hush2", "hush3", "hush4");
      assertThat(other.requests)
          .hasSize(2)
          .allSatisfy(request -> assertThat(request).doesNotContain("hush").contains("text/html"));
    }
  }

  @Test
  void aCookieSetOnARedirectIsSentAndUsersShareNothing() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(
            request ->
                request.startsWith("GET /login/")
                    ? reply(
                        302,
                        "Location: /home\r\nSet-Cookie: who=" + request.charAt(11) + "; Path=/",
                        "")
                    : reply(200, "", request))) {
      Result result =
          plan(
                  2,
                  1,
                  user -> {
                    Http http = Http.of(user, server.url());
                    Request home = http.get("/home");
                    String own = "Cookie: who=" + user.id() + "\r\n";
                    assertThat(home.send().text()).doesNotContain("Cookie");
                    assertThat(http.get("/login/{id}", user.id()).send().text()).contains(own);
                    assertThat(home.send().text()).contains(own);
                    assertThat(http.cookie("who")).contains("" + user.id());
                    http.clearCookies().cookie("mine", "1");
                    assertThat(home.send().text()).contains("Cookie: mine=1\r\n");
                  })
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.iterations().ok()).isEqualTo(2);
    }
  }
}
