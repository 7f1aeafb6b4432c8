package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.importers.draft.PlanGenerator;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.har.HarImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarImporterTest {
  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @Test
  void sendsWhatTheBrowserSent() throws IOException {
    String multipart =
        "--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\n${café} $${x}\r\n--b--\r\n";
    HarBuilder har =
        new HarBuilder()
            .send(
                "POST /a%20b?q=x+y&r=%2F",
                ":authority: shop.test", "content-length: 2049", "x-mode: ${fast}")
            .body("multipart/form-data; boundary=b", multipart)
            .send("GET data:image/png;base64,AAAA")
            .send("PUT /json")
            .body(
                "application/json",
                "{\"a\":\"${b}\",\"n\":1.50,\"s\":\"1\",\"t\":[true,null,\"null\",{}]}")
            .send("PROPFIND /pretty")
            .body("application/json", "{\n  \"a\": \"\\u00e9\"\n}\n");

    ImportedPlan.har("\ufeff" + har, folder).replay(server);

    assertThat(server.lines())
        .containsExactly("POST /a%20b?q=x+y&r=%2F", "PUT /json", "PROPFIND /pretty");
    assertThat(server.seen.getFirst().headers())
        .containsEntry("x-mode", "${fast}")
        .containsEntry("content-type", "multipart/form-data; boundary=b")
        .containsEntry("content-length", "" + (multipart.length() + 1));
    assertThat(server.seen)
        .extracting(StubServer.Seen::text)
        .containsExactly(
            multipart,
            "{\"a\":\"${b}\",\"n\":1.50,\"s\":\"1\",\"t\":[true,null,\"null\",{}]}",
            "{\n  \"a\": \"\\u00e9\"\n}\n");
  }

  @Test
  void writesThePlanThatTheManualShows() throws IOException {
    String[] browser = {"User-Agent: Mozilla/5.0", "Accept-Language: en"};
    HarBuilder har =
        new HarBuilder()
            .send("GET /login", browser)
            .reply(
                200,
                "text/html",
                "<input type=hidden name=_csrf value=f3a9c1d27b8e>",
                "Set-Cookie: sid=1")
            .send("GET /shop.css")
            .send("POST https://stats.example.net/hit")
            .pause(4000)
            .send("POST /login", browser)
            .body(
                "application/x-www-form-urlencoded",
                "_csrf=f3a9c1d27b8e&user=ann&password=hunter22")
            .reply(303, "", "", "Location: /home")
            .send("GET /home", browser)
            .pause(1500)
            .send("POST /api/carts", browser)
            .body("application/json", "{\"item\":\"rope\",\"quantity\":1}")
            .json("{\"id\":1}")
            .send("POST /api/carts/1/pay", browser);

    assertThat(Files.readString(Path.of("../../docs/guides/recording.md")))
        .contains(ImportedPlan.har(har, folder).text());
  }

  @Test
  void leavesOutAndListsAssetsAndOtherHostsUnlessAsked() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST https://ads.example.net/hit")
            .send("POST https://ads.example.net/hit")
            .send("GET https://www.shop.co.uk/", "Accept: text/html")
            .send("GET https://www.shop.co.uk/logo")
            .reply(200, "image/png", "")
            .send("GET https://www.shop.co.uk/app.js?v=2")
            .send("GET https://api.shop.co.uk/items")
            .send("GET https://other.co.uk/items")
            .send("GET https://www.shop.co.uk/blocked")
            .reply(0, "", "")
            .send("GET wss://www.shop.co.uk/live")
            .reply(101, "", "")
            .send("GET https://www.shop.co.uk/again");
    har.entry.put("_fromCache", "disk");

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    assertThat(server.lines()).containsExactly("GET /", "GET /items");
    assertThat(plan.summary())
        .contains(
            "2 steps from 10 requests", "The base is https://www.shop.co.uk;", "--set api=URL")
        .contains("ads.example.net, other.co.uk", "/logo, /app.js", "/blocked", "/live", "/again");
    assertThat(
            ImportedPlan.har(har, new RequestFilter("", List.of("assets", "other.co.uk")), folder)
                .summary())
        .startsWith("5 steps");
    assertThat(
            ImportedPlan.har(har, new RequestFilter("ads.example.net", List.of()), folder)
                .summary())
        .contains("The base is https://ads.example.net;");
  }

  @Test
  void followsRedirectsOnceAndNeverToAHostThatIsLeftOut() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /in", "Accept: text/html")
            .reply(302, "", "", "Location: home")
            .send("GET /home", "Accept: text/html")
            .send("GET /out")
            .reply(302, "", "", "Location: " + server.url() + "/elsewhere")
            .send("GET " + server.url() + "/elsewhere")
            .send("GET /gone")
            .reply(404, "", "");
    server
        .on("POST /in", 302, "", "Location: home")
        .on("GET /out", 302, "", "Location: " + server.url() + "/elsewhere")
        .on("GET /gone", 404, "");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.lines()).containsExactly("POST /in", "GET /home", "GET /out", "GET /gone");
  }

  @Test
  void leavesCookiesToTheJarAndBeginsEachIterationWithoutThem() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("GET /a", "Cookie: lang=en", "If-None-Match: \"1\"")
            .reply(200, "", "", "Set-Cookie: sid=old\nother=1")
            .send("GET /b", "cookie: lang=en", "cookie: sid=old; other=1");
    server.on("GET /a", 200, "", "Set-Cookie: sid=new");

    ImportedPlan.har(har, folder).run(server.url(), 1, 2).assertPassed();

    assertThat(server.seen)
        .extracting(seen -> seen.headers().get("cookie"))
        .containsExactly("lang=en", "lang=en; sid=new", "lang=en", "lang=en; sid=new");
    assertThat(server.seen.getFirst().headers()).doesNotContainKey("if-none-match");
  }

  @Test
  void ordersByTimeAndTakesFormsFromParams() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .pause(5000)
            .send("POST /second")
            .body("application/x-www-form-urlencoded", "");
    har.entry
        .withObject("/request/postData")
        .putArray("params")
        .addObject()
        .put("name", "a b")
        .put("value", "x&y");
    har.pause(-5100).send("POST /first").body("application/x-www-form-urlencoded", "");
    har.entry
        .withObject("/request/postData")
        .putArray("params")
        .addObject()
        .put("name", "to")
        .put("value", "a%40b+c");

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    assertThat(plan.text()).contains("think: 4.9s");
    assertThat(server.seen)
        .extracting(StubServer.Seen::body)
        .containsExactly("to=a%40b+c", "a+b=x%26y");
  }

  @Test
  void namesTheFileLineAndCauseWhereverItIsCut() throws IOException {
    String whole =
        new HarBuilder().send("GET /", "Authorization: Bearer hunter22").json("{}").toString();
    for (int end = 1; end < whole.length(); end += 3) {
      Path file = Files.writeString(folder.resolve("cut.har"), whole.substring(0, end));
      long line = whole.substring(0, end).chars().filter(c -> c == '\n').count() + 1;
      assertThatThrownBy(() -> HarImporter.read(file))
          .isInstanceOf(BadInput.class)
          .hasMessageContainingAll("cut.har:" + line + ":", "cut short")
          .hasMessageNotContaining("hunter");
    }
  }

  @Test
  void refusesForeignFilesAndWritesNothing() {
    for (String text :
        List.of(
            "", "curl localhost", "<html>", "[1]", "{\"info\":{}}", "{\"log\":{\"entries\":7}}")) {
      assertThatThrownBy(() -> ImportedPlan.har(text, folder))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("visit.har:1: This is not a HAR file");
    }
    assertThatThrownBy(() -> ImportedPlan.har("{\"log\":{\"entries\":[\n{}]}}", folder))
        .hasMessageContaining("visit.har:2: This entry lacks");
    assertThatThrownBy(() -> ImportedPlan.har("{\"log\":{\"entries\":[]}}", folder))
        .hasMessageContaining("no HTTP request");
    assertThatThrownBy(() -> ImportedPlan.har("{\"log\":{\"entries\":[" + "[".repeat(5000), folder))
        .hasMessageContaining("deeper than 1000");
    assertThatThrownBy(() -> ImportedPlan.har(new HarBuilder().send("GET /a.png"), folder))
        .hasMessageContaining("--keep assets");
    assertThatThrownBy(() -> HarImporter.read(folder.resolve("none.har")))
        .hasMessageContaining("no such file");
    assertThat(folder.resolve("plan.yaml")).doesNotExist();
  }

  @Test
  void neverOverwrites() throws IOException {
    ImportedPlan plan = ImportedPlan.har(new HarBuilder().send("GET /"), folder);
    Files.writeString(plan.file(), "mine");
    try (var recording = HarImporter.read(folder.resolve("visit.har"))) {
      assertThatThrownBy(
              () -> new PlanGenerator(recording, RequestFilter.DEFAULT).write(plan.file()))
          .hasMessageContaining("never overwritten");
    }
    assertThat(plan.file()).hasContent("mine");
  }
}
