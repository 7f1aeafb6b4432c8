package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.ScriptedServer.OK;
import static dev.proofload.http.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MediaTypesTest {
  private static final String LATIN = "; charset=ISO-8859-1";

  @Test
  void textIsWrittenInTheCharsetOfItsTypeAndBytesAreLeftAlone() throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      passing(
          server.url(),
          DEFAULTS.header("Content-Type", "text/plain" + LATIN),
          http -> {
            http.post("/").body("é").send();
            http.post("/").json(List.of("é")).header("Content-Type", "a/json" + LATIN).send();
            http.post("/").json(List.of("é")).send();
            http.post("/").body(new byte[] {(byte) 0xc3, (byte) 0xa9}).send();
            http.post("/").part("a", "é", "text/plain" + LATIN).send();
          });

      assertThat(server.requests.get(0)).endsWith("\né");
      assertThat(server.requests.get(1)).endsWith("\n[\"é\"]");
      assertThat(server.requests.get(2)).endsWith("\n[\"Ã©\"]");
      assertThat(server.requests.get(3)).endsWith("\nÃ©");
      assertThat(server.requests.get(4))
          .contains(
              "multipart/form-data; boundary=",
              "name=\"a\"\r\nContent-Type: text/plain" + LATIN + "\r\n\r\né\r\n");
    }
  }

  @ParameterizedTest
  @CsvSource({"ISO-8859-1, bad value", "nonsense, bad header"})
  void textThatCannotBeWrittenFailsItsStepUnsent(String charset, String kind) throws Exception {
    String type = "text/plain; charset=" + charset;
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      for (HttpRuns.Script script :
          List.<HttpRuns.Script>of(
              http -> http.post("/").header("Content-Type", type).body("日").send(),
              http -> http.post("/").part("a", "日", type).send())) {
        Result result = once(server.url(), script);
        assertThat(error(result).kind()).isEqualTo(kind);
        assertThat(result.step("POST /").count()).isEqualTo(1);
      }
      assertThat(server.requests).isEmpty();
    }
  }

  @Test
  void aSecretInAnotherCharsetIsMaskedWhenItIsEchoed() throws Exception {
    String echo = reply(400, "Content-Type: text/plain" + LATIN, "hush-é is wrong");
    try (ScriptedServer server = ScriptedServer.answering(request -> echo)) {
      for (HttpRuns.Script script :
          List.<HttpRuns.Script>of(
              http ->
                  http.post("/")
                      .form("password", "hush-é")
                      .header("Content-Type", "a/form" + LATIN)
                      .send(),
              http ->
                  http.post("/")
                      .body("{\"password\": \"hush-é\"}")
                      .header("Content-Type", "a/json" + LATIN)
                      .send())) {
        assertThat(error(once(server.url(), script)).sample())
            .contains("is wrong")
            .doesNotContain("hush");
      }
    }
  }

  @Test
  void aMultipartTypeIsKeptAndGetsABoundary() throws Exception {
    String type = "multipart/related; type=\"a/b; boundary=no\"";
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      passing(
          server.url(), http -> http.post("/").header("Content-Type", type).part("a", 1).send());

      assertThat(server.requests.getFirst())
          .containsPattern(
              "(?s)Content-Type: " + type + "; boundary=(\\w+)\r\n.*\n1\r\n--\\1--\r\n$");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "application/json | */* | */*",
        "application/json | | text/event-stream",
        "application/json, text/event-stream | | application/json, text/event-stream"
      })
  void eventsKeepAnAcceptThatIsMeantForThem(String session, String own, String sent)
      throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(request -> reply(200, "Content-Type: text/event-stream", ""))) {
      passing(
          server.url(),
          DEFAULTS.header("Accept", session),
          http ->
              (own == null ? http.get("/") : http.get("/").header("Accept", own)).events().close());

      assertThat(server.requests.getFirst().lines())
          .filteredOn(line -> line.startsWith("Accept:"))
          .containsExactly("Accept: " + sent);
    }
  }
}
