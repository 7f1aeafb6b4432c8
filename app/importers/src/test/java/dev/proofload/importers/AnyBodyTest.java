package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.store.Json;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class AnyBodyTest {
  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.of(
            "$",
            "{",
            "}",
            "${",
            "[",
            "]",
            "\"",
            "'",
            "\\",
            ":",
            ": ",
            "- ",
            "#",
            " ",
            "\t",
            "\n",
            "\r\n",
            "\r",
            "&",
            "*",
            "=",
            "%",
            "+",
            ",",
            "?",
            "|",
            "<<",
            "~",
            "null",
            "True",
            "1",
            "0.5",
            "e3",
            "a",
            "é",
            "😀",
            "\0",
            "\u0085",
            "\u2028",
            "\u00a0",
            "---",
            "word ".repeat(25))
        .list()
        .ofMaxSize(6)
        .map(pieces -> String.join("", pieces))
        .list()
        .ofSize(60);
  }

  @Property(tries = 6, seed = "7", shrinking = ShrinkingMode.OFF)
  void arrivesByteForByte(@ForAll("texts") List<String> texts) throws IOException {
    HarBuilder har = new HarBuilder();
    List<String> bodies = new ArrayList<>();
    for (String text : texts) {
      String encoded = URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
      Map.of(
              "text/plain",
              text,
              "application/json",
              Json.MAPPER.writeValueAsString(Map.of(text, List.of(text, Map.of("k", text)))),
              "application/x-www-form-urlencoded",
              encoded + "=" + encoded)
          .forEach(
              (type, body) -> {
                har.send("POST /").body(type, body);
                bodies.add(body);
              });
    }
    Path folder = Files.createTempDirectory("bodies");
    try (StubServer server = new StubServer()) {
      ImportedPlan.har(har, folder).replay(server);
      assertThat(server.seen).extracting(StubServer.Seen::text).containsExactlyElementsOf(bodies);
    } finally {
      Programs.delete(folder);
    }
  }
}
