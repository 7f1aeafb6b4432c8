package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.ScriptedServer.OK;
import static dev.proofload.http.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CookiesTest {
  @Test
  void aSecureCookieGoesBackToThisMachine() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(r -> reply(200, "Set-Cookie: a=1; Secure", r))) {
      passing(
          server.url(),
          http -> {
            http.cookie("__Host-b", "2").get("/").send();
            assertThat(http.get("/").send().text()).contains("Cookie: __Host-b=2; a=1\r\n");
          });
    }
  }

  @Test
  void aHostHeaderNamesTheSiteOfCookiesAndRedirects() throws Exception {
    String cookies = "Set-Cookie: a=1; Domain=shop.localhost; Secure\r\nSet-Cookie: b=2\r\n";
    try (ScriptedServer server =
        new ScriptedServer(
            peer -> {
              String home = "http://www.shop.localhost:" + peer.socket.getLocalPort() + "/home";
              peer.answer(reply(302, cookies + "Location: " + home, ""));
              while (true) {
                peer.answer(OK);
              }
            })) {
      passing(
          server.url(),
          DEFAULTS.header("Host", "WWW.shop.localhost"),
          http -> {
            assertThat(http.cookie("c", "3").get("/").send().url())
                .isEqualTo(server.url() + "/home");
            http.get("/").header("Host", "api.shop.localhost:81").send();
            http.get("/").header("Host", "other.localhost").send();
          });

      assertThat(server.requests.get(1)).contains("Host: WWW.shop", "Cookie: c=3; a=1; b=2\r\n");
      assertThat(server.requests.get(2)).contains("Cookie: a=1\r\n");
      assertThat(server.requests.get(3)).doesNotContain("Cookie");
    }
  }

  @Test
  void aTryMasksTheValueOfACookieAndNothingElse() throws Exception {
    String cookies =
        "Set-Cookie: hush-one; Domain=shop.test\r\nSet-Cookie: gone=; Max-Age=0\r\n"
            + "Set-Cookie: a\033[2J=1\r\nContent-Type: text/html; charset='x";
    try (ScriptedServer server = ScriptedServer.answering(r -> reply(200, cookies, "page"))) {
      List<String> lines = new ArrayList<>();
      plan(1, 1, user -> Http.of(user, server.url()).get("/").send()).tryOnce(lines::add);

      assertThat(String.join("\n", lines))
          .doesNotContain("hush", "\033")
          .contains("Domain=shop.test", "Max-Age=0", "page");
    }
  }

  @Test
  void aTryShowsEachRedirectAndWhyACookieWasRefused() throws Exception {
    String login =
        "Location: /next\r\nSet-Cookie: sid=hush-one; Domain=shop.test\r\n"
            + "Set-Cookie: __Host-id=hush-two\r\nSet-Cookie: fine=hush-three";
    try (ScriptedServer server =
        ScriptedServer.answering(
            r ->
                r.startsWith("POST")
                    ? reply(302, login, "")
                    : r.contains("/next") ? reply(307, "Location: /login", "") : OK)) {
      List<String> lines = new ArrayList<>();
      plan(1, 1, user -> Http.of(user, server.url()).post("/").send()).tryOnce(lines::add);

      assertThat(lines)
          .noneMatch(line -> line.contains("hush"))
          .filteredOn(line -> line.startsWith("* "))
          .containsExactly(
              "* The cookie 'sid' was refused: its Domain, shop.test, does not cover the host"
                  + " 127.0.0.1.",
              "* The cookie '__Host-id' was refused: a name that starts with __Host- needs Secure,"
                  + " Path=/ and no Domain.",
              "* Redirect 1: GET " + server.url() + "/next",
              "* Redirect 2: GET " + server.url() + "/login");
    }
  }
}
