package dev.proofload.importers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.importers.draft.RequestFilter;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;

/** What browsers and proxies write into an archive, beyond the format's specification. */
class HarDialectsTest {
  private static final String EVERY_BYTE =
      IntStream.range(0, 256).mapToObj(Character::toString).collect(Collectors.joining());
  private static final String MULTIPART = "multipart/form-data; boundary=xyz";
  private static final String END = "--xyz--\r\n";
  private static final String HTML = "Accept: text/html";

  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Expires=Sat, 01 Mar 2025 10:30:00 GMT",
        "expires=Sat, 01-Mar-25 10:30:00 GMT; HttpOnly",
        "Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT"
      })
  void aCookieThatHasExpiredSinceIsLeftToTheJar(String expiry) throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("GET /in")
            .reply(200, "", "", "Set-Cookie: sid=old; " + expiry)
            .send("GET /me", "Cookie: sid=old");
    server.on("GET /in", 200, "", "Set-Cookie: sid=live");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.getLast().headers()).containsEntry("cookie", "sid=live");
  }

  @Test
  void expiryIsJudgedByTheServersClock() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("GET /in")
            .reply(
                200,
                "",
                "",
                "Date: Sat, 01 Mar 2025 08:00:00 GMT",
                "Set-Cookie: sid=old; Expires=Sat, 01 Mar 2025 08:30:00 GMT",
                "Set-Cookie: lang=; Expires=Sat, 01 Mar 2025 07:59:59 GMT")
            .send("GET /me", "Cookie: sid=old; lang=en");
    server.on("GET /in", 200, "", "Set-Cookie: sid=live");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.getLast().headers()).containsEntry("cookie", "lang=en; sid=live");
  }

  @Test
  void firefoxWritesACharacterForEachByte() throws IOException {
    String note = new String("café".getBytes(UTF_8), ISO_8859_1);
    String form = file("a.gif", "image/gif", EVERY_BYTE) + field("note", note) + END;
    HarBuilder har =
        new HarBuilder()
            .send("POST /form", "Content-Length: " + form.length())
            .body(MULTIPART, form)
            .send("PUT /raw", "Content-Length: 256")
            .body("image/gif", EVERY_BYTE)
            .send("PUT /text", "Content-Length: 5")
            .body("text/plain", "café")
            .send("PUT /unmeasured")
            .body("text/plain", "café");
    har.entry.withObject("request").put("bodySize", 4);

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    assertThat(server.seen.getFirst().body()).contains(content(EVERY_BYTE), content(note));
    assertThat(server.seen.subList(1, 4))
        .extracting(StubServer.Seen::body)
        .containsExactly(EVERY_BYTE, note, note);
    assertThat(plan.summary()).doesNotContain("lacks");
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-8859-1, ISO-8859-1, café, 1",
    "ISO-8859-1, ISO-8859-1, café, 20000",
    "Shift_JIS, Shift_JIS, 日本, 1",
    "ISO-8859-1, UTF-8, 日本, 1",
    "US-ASCII, UTF-8, café, 1"
  })
  void textKeepsItsBytesWhateverCharsetItDeclares(
      String declared, Charset actual, String word, int times) throws IOException {
    byte[] sent = word.repeat(times).getBytes(actual);
    HarBuilder har =
        new HarBuilder()
            .send("PUT /text", "Content-Length: " + sent.length)
            .body("text/plain; charset=" + declared, word.repeat(times));

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.getFirst().body().getBytes(ISO_8859_1)).isEqualTo(sent);
  }

  @Test
  void aPasswordIsFoundInAnyCharset() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /in", "Content-Length: 30")
            .body("text/xml; charset=ISO-8859-1", "<a>é<password>b</password></a>");

    ImportedPlan.har(har, folder).replay(server, "PASSWORD=ü");

    assertThat(server.seen.getFirst().body()).isEqualTo("<a>é<password>ü</password></a>");
  }

  @Test
  void charlesWritesBase64AndDoesNotSaySo() throws IOException {
    String form =
        file("a.gif", "image/gif", EVERY_BYTE)
            + file("a.txt", "text/plain", "text")
            + field("note", "FILENAME")
            + END;
    HarBuilder har =
        new HarBuilder().send("POST /form", "Content-Length: " + form.length()).body(MULTIPART, "");
    param(har, "a.gif", "image/gif", base64(EVERY_BYTE));
    param(har, "a.txt", "text/plain", "text")
        .addObject()
        .put("name", "note")
        .put("value", "FILENAME");
    har.send("PUT /raw", "Content-Length: 256").body("image/gif", base64(EVERY_BYTE));

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.getFirst().body())
        .contains(content(EVERY_BYTE), content("text"), content("FILENAME"));
    assertThat(server.seen.getLast().body()).isEqualTo(EVERY_BYTE);
  }

  @Test
  void theLengthThatWasSentSaysWhetherAFileWasItselfBase64() throws IOException {
    HarBuilder har = new HarBuilder();
    for (String sent : List.of("QUJD", "ABC")) {
      for (String type : List.of("application/octet-stream", "text/csv")) {
        har.send("POST /form", "Content-Length: " + (file("a", type, sent) + END).length());
        param(har.body(MULTIPART, ""), "a", type, "QUJD");
      }
      har.send("PUT /raw", "Content-Length: " + sent.length()).body("image/gif", "QUJD");
    }

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.subList(0, 3)).allMatch(seen -> seen.body().contains("QUJD"));
    assertThat(server.seen.subList(3, 6)).allMatch(seen -> seen.body().contains("ABC"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "GIF8", "GIF89a\ufffd\ufffd"})
  void bytesThatTheArchiveLostAreReported(String text) throws IOException {
    HarBuilder har = new HarBuilder().send("PUT /raw", "Content-Length: 8").body("image/gif", text);

    assertThat(ImportedPlan.har(har, folder).summary())
        .contains("lacks some of the bytes that a PUT");
  }

  @Test
  void whatAServiceWorkerPassesOnIsSentOnce() throws IOException {
    HarBuilder har = new HarBuilder();
    for (int i = 0; i < 2; i++) {
      har.send("POST /carts").body("application/json", "{\"n\":" + i + "}");
      viaWorker(har.json("{\"id\":" + (71 + i) + "}"), "network");
      har.pause(-95).send("POST /carts", "X-From: worker", "Content-Length: 7");
    }
    viaWorker(har.send("GET /carts/72"), "cache-storage");
    har.send("GET /carts/72");
    viaWorker(har.send("GET /offline"), "cache-storage");
    viaWorker(har.send("GET /alone"), "network");
    har.pause(5000).send("GET /alone");
    server.on("POST /carts", 200, "{\"id\":5}");

    ImportedPlan plan = ImportedPlan.har(har, folder);
    plan.replay(server);

    assertThat(server.lines())
        .containsExactly("POST /carts", "POST /carts", "GET /carts/5", "GET /alone", "GET /alone");
    assertThat(server.seen.subList(0, 2))
        .extracting(seen -> seen.headers().get("x-from") + seen.body())
        .containsExactly("worker{\"n\":0}", "worker{\"n\":1}");
    assertThat(plan.summary()).contains("(--keep cached): /offline").doesNotContain("lacks");
    assertThat(ImportedPlan.har(har, new RequestFilter("", List.of("cached")), folder).summary())
        .startsWith("6 steps");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0|X-Says: nothing",
        "9000|Referer: https://shop.test/",
        "9000|Sec-Fetch-Dest: iframe"
      })
  void aVendorsFramesAreNotTheSite(String pauseAndHeader) throws IOException {
    String[] frame = pauseAndHeader.split("\\|", 2);
    // The page came from the cache, so it has no request headers.
    HarBuilder har = new HarBuilder().send("GET /").reply(200, "text/html", "");
    for (String path : List.of("button", "window")) {
      har.pause(Long.parseLong(frame[0])).send("GET https://chat.example/" + path, HTML, frame[1]);
      har.send("POST https://chat.example/poll");
    }

    assertThat(ImportedPlan.har(har, folder).summary())
        .contains("1 step from 5", "The base is https://shop.test;");
  }

  @Test
  void norAreTheyWhenTheRecordingBeganAfterThePageHadLoaded() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send(
                "GET https://chat.example/",
                HTML,
                "Sec-Fetch-Dest: iframe",
                "Referer: https://shop.test/")
            .send("POST https://chat.example/poll")
            .send("GET /api/items");

    assertThat(ImportedPlan.har(har, folder).summary()).contains("The base is https://shop.test;");
  }

  @Test
  void aSiteThatALinkLedToIsStillTheSite() throws IOException {
    HarBuilder har = new HarBuilder().send("GET https://portal.example/", HTML);
    har.pause(3000).send("GET /", HTML, "Referer: https://portal.example/");
    har.pause(3000).send("GET /a", HTML, "Referer: https://shop.test/");

    assertThat(ImportedPlan.har(har, folder).summary()).contains("The base is https://shop.test;");
  }

  private static void viaWorker(HarBuilder har, String source) {
    har.entry
        .withObject("response")
        .put("_fetchedViaServiceWorker", true)
        .put("_serviceWorkerResponseSource", source);
  }

  private static ArrayNode param(HarBuilder har, String name, String type, String value) {
    ArrayNode params = har.entry.withArray("/request/postData/params");
    params
        .addObject()
        .put("name", "f")
        .put("fileName", name)
        .put("contentType", type)
        .put("value", value);
    return params;
  }

  private static String file(String name, String type, String bytes) {
    return "--xyz\r\nContent-Disposition: form-data; name=\"f\"; filename=\"%s\"\r\nContent-Type: %s%s"
        .formatted(name, type, content(bytes));
  }

  private static String field(String name, String value) {
    return "--xyz\r\nContent-Disposition: form-data; name=\"" + name + '"' + content(value);
  }

  private static String content(String bytes) {
    return "\r\n\r\n" + bytes + "\r\n";
  }

  private static String base64(String bytes) {
    return Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
  }
}
