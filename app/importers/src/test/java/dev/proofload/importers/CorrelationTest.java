package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server hands out other values than those recorded, and must get its own back. */
class CorrelationTest {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String JSON = "application/json";

  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @Test
  void fromJsonWithItsTypeAndEncodedForEachPlace() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /carts")
            .json(
                "{\"data\":{\"id\":7,\"access_token\":\"a1b2c3d4e5\",\"odd key\":[\"9f8e7d6c5b\"]}}")
            .send("POST /carts/7/pay?t=9f8e7d6c5b", "Authorization: Bearer a1b2c3d4e5")
            .body(
                JSON,
                "{\"cartId\":7,\"cart_id\":\"7\",\"quantity\":7,\"note\":\"for 9f8e7d6c5b only\"}");
    server.on(
        "POST /carts",
        200,
        "{\"data\":{\"id\":8,\"access_token\":\"fresh\",\"odd key\":[\"a&\\\"b\"]}}");

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    StubServer.Seen pay = server.seen.getLast();
    assertThat(pay.line()).isEqualTo("POST /carts/8/pay?t=a%26%22b");
    assertThat(pay.headers()).containsEntry("authorization", "Bearer fresh");
    assertThat(pay.body())
        .isEqualTo("{\"cartId\":8,\"cart_id\":\"8\",\"quantity\":7,\"note\":\"for a&\\\"b only\"}");
    assertThat(plan.text()).doesNotContain("a1b2c3d4e5", "env.");
  }

  @Test
  void fromAPagesFieldsMetaTagsActionsAndScripts() throws IOException {
    String page =
        """
        <meta name="csrf-token" content="%s"><script>var app = {nonce: "%s"};</script>
        <form action="/orders/%s/confirm"><input type=hidden name="form[state]" value="%s"></form>
        """;
    HarBuilder har =
        new HarBuilder()
            .send("GET /")
            .reply(
                200,
                "text/html",
                page.formatted("m3t4+v/4lu3==", "5cr1pt5cr1pt", 12, "h1dd3n&amp;v4l"))
            .send("POST /orders/12/confirm", "X-CSRF-Token: m3t4+v/4lu3==")
            .body(FORM, "form%5Bstate%5D=h1dd3n%26v4l&n=5cr1pt5cr1pt&size=12");
    server.on("GET /", 200, page.formatted("meta", "script", 13, "a+b"), "Content-Type: text/html");

    ImportedPlan.har(har, folder).replay(server);

    StubServer.Seen post = server.seen.getLast();
    assertThat(post.line()).isEqualTo("POST /orders/13/confirm");
    assertThat(post.headers()).containsEntry("x-csrf-token", "meta");
    assertThat(post.body()).isEqualTo("form%5Bstate%5D=a%2Bb&n=script&size=12");
  }

  @Test
  void fromHeadersLocationsAndCookies() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /jobs")
            .reply(
                201,
                "",
                "",
                "Location: /jobs/3",
                "ETag: \"1\"",
                "Set-Cookie: XSRF-TOKEN=ab12cd34%3D")
            .send(
                "PUT /jobs/3",
                "If-Match: \"1\"",
                "X-XSRF-TOKEN: ab12cd34=",
                "Cookie: XSRF-TOKEN=ab12cd34%3D")
            .send("GET /authorize")
            .reply(302, "", "", "Location: /back?code=q1w2e3%2Fr4t5")
            .send("GET /back?code=q1w2e3%2Fr4t5")
            .send("POST /token", "Referer: https://shop.test/back?code=q1w2e3%2Fr4t5")
            .body(FORM, "code=q1w2e3%2Fr4t5");
    server
        .on(
            "POST /jobs",
            201,
            "",
            "Location: /jobs/44",
            "ETag: \"2\"",
            "Set-Cookie: XSRF-TOKEN=new%3D")
        .on("GET /authorize", 302, "", "Location: /back?code=x%2Fy");

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    assertThat(server.lines())
        .containsExactly(
            "POST /jobs", "PUT /jobs/44", "GET /authorize", "GET /back?code=x%2Fy", "POST /token");
    assertThat(server.seen.get(1).headers())
        .containsEntry("if-match", "\"2\"")
        .containsEntry("x-xsrf-token", "new=");
    assertThat(server.seen.getLast().body()).isEqualTo("code=x%2Fy");
    assertThat(plan.text()).doesNotContain("q1w2e3", "ab12cd34");
  }

  @Test
  void fromXmlAndPlainText() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /token")
            .reply(200, "text/plain", "a1b2c3d4e5")
            .send("POST /soap")
            .reply(200, "text/xml", "<r><orderId>5</orderId></r>")
            .send("POST /next", "X-Ticket: a1b2c3d4e5")
            .body("text/xml", "<q><orderId>5</orderId><count>5</count></q>");
    server.on("POST /token", 200, "fresh").on("POST /soap", 200, "<r><orderId>6</orderId></r>");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.getLast().headers()).containsEntry("x-ticket", "fresh");
    assertThat(server.seen.getLast().body())
        .isEqualTo("<q><orderId>6</orderId><count>5</count></q>");
  }

  @Test
  void equalShortIdsGoToTheThingsThatTheyName() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /carts")
            .json("{\"id\":1,\"owner\":{\"id\":1}}")
            .send("POST /orders")
            .json("{\"id\":1}")
            .send("GET /carts/1/orders/1?page=1&owner=1");
    server
        .on("POST /carts", 200, "{\"id\":2,\"owner\":{\"id\":3}}")
        .on("POST /orders", 200, "{\"id\":4}");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.lines()).endsWith("GET /carts/2/orders/4?page=1&owner=3");
  }

  @Test
  void commonValuesAndEchoesAreNotTakenForReuse() throws IOException {
    String common =
        "\"status\":\"ACTIVE\",\"day\":\"2025-03-01\",\"currency\":\"EUR\",\"limit\":100,\"total\":1000000,\"mail\":\"a1b2c3@shop.test\",\"version\":\"1.20.3\"";
    HarBuilder har =
        new HarBuilder()
            .send("GET /items/5?q=x9y8z7w6v5")
            .json(
                "{\"id\":5,\"page\":1,\"userId\":2,\"query\":\"x9y8z7w6v5\",\"slug\":\"blue-shirt\","
                    + common
                    + "}")
            .send("GET /")
            .reply(
                200,
                "text/html",
                "<a href=/items/1>One</a><input type=hidden name=action value=buy>")
            .send("POST /items/1/v2?page=1&size=2&q=x9y8z7w6v5&action=buy")
            .body(JSON, "{\"itemId\":5," + common.replace("\"version", "\"app") + "}");

    assertThat(ImportedPlan.har(har, folder).text()).doesNotContain("save:");
  }

  @Test
  void secretsAreNeverWrittenWhereverTheyStand() throws IOException {
    String jwt = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln";
    HarBuilder har =
        new HarBuilder()
            .send(
                "GET /login?api_key=k3y-one",
                "Cookie: PHPSESSID=c00kie; theme=dark",
                "Authorization: Bearer t0ken")
            .reply(200, "text/html", "<input type=password name=f2>")
            .send(
                "POST /login",
                "Referer: https://shop.test/login?api_key=k3y-one",
                "Authorization: Basic YW5uOmI0c2lj")
            .body(
                FORM, "f1=ann&f2=hunter+22&again=hunter+22&next=%7B%22secret%22%3A%22n3sted%22%7D")
            .send("POST /graph/" + jwt)
            .body(
                JSON,
                "{\"query\":\"{ login(pwd: \\\"gr4ph\\\") }\",\"pin\":987654,\"token_type\":\"plain\"}")
            .send("POST /soap")
            .body(
                "text/xml",
                "<a><wsse:Password Type=\"t\">s0ap</wsse:Password><b>was hunter 22!</b></a>")
            .send("POST /upload")
            .body(
                "multipart/form-data; boundary=b",
                "--b\r\nContent-Disposition: form-data; name=\"otp\"\r\n\r\np4rt\r\n--b--\r\n");

    ImportedPlan plan = ImportedPlan.har(har, folder);

    assertThat(plan.text() + plan.summary())
        .doesNotContain(
            "k3y-one", "c00kie", "t0ken", "YW5u", "b4sic", "hunter", "n3sted", "eyJ", "gr4ph",
            "987654", "s0ap", "p4rt")
        .contains("theme=dark", "token_type: plain");
    plan.replay(
        server,
        "API_KEY=k",
        "COOKIE_PHPSESSID=c",
        "TOKEN=t",
        "PASSWORD=b4sic",
        "F2_SECRET=a b",
        "SECRET=n",
        "GRAPH_SECRET=j",
        "PASSWORD_2=g",
        "PIN=12",
        "WSSE_PASSWORD=<",
        "OTP=o");
    assertThat(server.lines()).contains("GET /login?api_key=k", "POST /graph/j");
    assertThat(server.seen.getFirst().headers())
        .containsEntry("cookie", "PHPSESSID=c; theme=dark")
        .containsEntry("authorization", "Bearer t");
    assertThat(server.seen.get(1).headers())
        .containsEntry("authorization", "Basic YW5uOmI0c2lj")
        .containsEntry("referer", server.url() + "/login?api_key=k");
    assertThat(server.seen)
        .extracting(StubServer.Seen::body)
        .contains(
            "f1=ann&f2=a%20b&again=a%20b&next=%7B%22secret%22%3A%22n%22%7D",
            "{\"query\":\"{ login(pwd: \\\"g\\\") }\",\"pin\":12,\"token_type\":\"plain\"}",
            "<a><wsse:Password Type=\"t\">&lt;</wsse:Password><b>was a b!</b></a>");
  }
}
