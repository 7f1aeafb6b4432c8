package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.importers.curl.CurlImporter;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.har.HarImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that real browsers and tools wrote, which are kept outside the project. */
class PublicFilesTest {
  private static final Path DATA = Path.of("../../../shared/data");

  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @BeforeEach
  void needsTheFiles() {
    assumeTrue(Files.isDirectory(DATA), "The public files are not at " + DATA);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chrome-http2-json | 2  | POST 50, PATCH 41
          chrome-bom        | 1  | POST 1310
          chrome-multipart  | 2  | GET 0, POST 280
          firefox-page      | 14 | GET 0
          firefox-form      | 2  | GET 0, POST 62
          safari-page       | 19 | GET 0
          charles-redirect  | 2  | POST 56, GET 0
          insomnia          | 1  | GET 0
          """)
  void archives(String name, int requests, String methodsAndSizes) throws IOException {
    server.on("POST /computers", 303, "", "Location: /computers");

    ImportedPlan.of(
            HarImporter.read(DATA.resolve("har/" + name + ".har")),
            new RequestFilter("", List.of("all")),
            folder)
        .replay(server, "PASSWORD=secret");

    assertThat(server.seen).hasSize(requests);
    assertThat(
            server.seen.stream()
                .map(seen -> seen.line().split(" ", 2)[0] + " " + seen.body().length())
                .distinct()
                .collect(Collectors.joining(", ")))
        .isEqualTo(methodsAndSizes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          bash-multipart-ansi-c  | POST    | content-length=1132
          bash-get-cookie-header | GET     | cookie=authCookie=123
          bash-post-form         | POST    | content-length=403
          bash-cookie-option     | GET     | cookie=eva="Sg4="
          bash-data-urlencode    | POST    | %3Atoken-exchange&client_secret=example-T%3D123
          bash-form-fields       | POST    | authorization=Basic dGVzdDo=
          bash-get-data          | GET     | ?test=2&limit=100&w=4
          bash-mixed-quotes      | POST    | body=a=b&c="&d='
          bash-mixed-quotes      | POST    | authorization=Basic b2wnOmFzZCI=
          cmd-options            | OPTIONS | dnt=1
          cmd-data-binary        | POST    | content-length=181, content-type=application/x-www-form-urlencoded
          cmd-multiline-json     | POST    | body={"context":{"client":{"hl":"en"}},"state":true}
          cmd-multiline-json     | POST    | sec-ch-ua-arch="arm"
          cmd-cookie-quotes      | GET     | cookie=eva="Sg4="
          cmd-cookie-percent     | GET     | cookie=eva=%22Sg4%3D%22
          """)
  void commands(String name, String method, String sent) throws IOException {
    ImportedPlan.of(
            CurlImporter.read(DATA.resolve("curl/" + name + ".txt")), RequestFilter.DEFAULT, folder)
        .replay(
            server,
            "COOKIE_AUTH_COOKIE=123",
            "CLIENT_SECRET=example-T=123",
            "API_KEY=test",
            "PASSWORD=asd\"",
            "TOKEN=a/example",
            "KEY=1");

    assertThat(server.seen).singleElement().asString().contains("line=" + method + " ", sent);
  }
}
