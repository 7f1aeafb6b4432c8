package dev.proofload.http;

import static dev.proofload.http.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseTest {
  private static final Response ORDER =
      response(
          """
          \ufeff{"id": 12345678901234567890, "total": 19.90, "note": null, "tiny": 0.0000001,
           "items": [{"sku": "a", "n": 1}, {"sku": "é", "n": 2}], "odd key": true}
          """
              .getBytes(UTF_8));

  record Item(String sku) {}

  record Order(List<Item> items) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "$.id | 12345678901234567890",
        "$.total | 19.90",
        "$['total'] | 19.90",
        "$.tiny | 0.0000001",
        "$.note | null",
        "$['note'] | null",
        "$.items[1].sku | é",
        "$.items[-1].sku | é",
        "$.items[0] | {\"sku\":\"a\",\"n\":1}",
        "$.items[?(@.n > 1)].sku | é",
        "$..sku | a",
        "$.items.length() | 2",
        "$['odd key'] | true"
      })
  void jsonPathsGiveText(String path, String text) {
    assertThat(ORDER.json(path)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$.none",
        "$.items[2]",
        "$.items[-3]",
        "$.id.x",
        "$['none']",
        "$..none",
        "$.items[?(@.n > 5)]",
        "$.none.length()"
      })
  void noMatchThrowsUnlessItIsOnlyLookedFor(String path) {
    assertThat(ORDER.find(Lookup.json(path))).isEmpty();
    assertThatThrownBy(() -> ORDER.json(path))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(path);
  }

  @Test
  void jsonBindsToATypeAndListsMatches() {
    assertThat(ORDER.json(Order.class).items()).containsExactly(new Item("a"), new Item("é"));
    assertThat(ORDER.findAll(Lookup.json("$.items[*].n"))).containsExactly("1", "2");
  }

  @Test
  void aPageIsReadInItsCharset() {
    Response page =
        response(
            "<h1>Café</h1><input name=_csrf><input name=_csrf value='a&amp;b'>"
                .getBytes(ISO_8859_1),
            "Content-Type",
            "text/html; charset=\"ISO-8859-1\"");

    assertThat(page.css("h1")).isEqualTo("Café");
    assertThat(page.css("input[name=_csrf]", "value")).isEqualTo("a&b");
    assertThat(page.regex("<h1>(.*?)<")).isEqualTo("Café");
    assertThat(page.find(Lookup.json("$.id"))).isEmpty();
    assertThatThrownBy(() -> page.json(Order.class)).isInstanceOf(Failure.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "UTF-16LE", "UTF-8"})
  void jsonIsReadInItsCharset(Charset charset) {
    Response item =
        response(
            "{\"sku\": \"é\"}".getBytes(charset),
            "Content-Type",
            "application/json;charset=" + charset);

    assertThat(item.json("$.sku")).isEqualTo("é");
    assertThat(item.json(Item.class)).isEqualTo(new Item("é"));
  }

  @Test
  void aCompressedPageIsReadInTheCharsetOfItsMeta() throws IOException {
    byte[] html = ("<meta charset=latin1><h1>Café</h1>" + "<br>".repeat(5000)).getBytes(ISO_8859_1);
    Response page =
        response(pack("gzip", html), "Content-Type", "text/html", "Content-Encoding", "gzip, none");

    assertThat(page.css("h1")).isEqualTo("Café");
    assertThat(page.text()).contains("Café");
  }

  @Test
  void malformedExpressionsAreBadInput() {
    for (String path : List.of("id", "$.a[", "$.a[?(@.b >)]", "$.", "")) {
      assertThatThrownBy(() -> Lookup.json(path), path).isInstanceOf(BadInput.class);
    }
    assertThatThrownBy(() -> Lookup.css("a[")).isInstanceOf(BadInput.class);
    assertThatThrownBy(() -> Lookup.css("")).isInstanceOf(BadInput.class);
    assertThatThrownBy(() -> Lookup.regex("(")).isInstanceOf(BadInput.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "deflate", "raw deflate", "br", "zstd"})
  void compressedBodiesAreReadUpToTheLimit(String coding) throws Exception {
    String name = coding.replace("raw ", "");
    byte[] small = pack(coding, "héllo".getBytes(UTF_8));
    byte[] bomb = pack(coding, new byte[2_000_000]);

    assertThat(response(small, "Content-Encoding", name).text()).isEqualTo("héllo");
    assertThat(bomb.length).isLessThan(10_000);
    assertThatThrownBy(response(bomb, "Content-Encoding", name)::text)
        .hasMessageContaining("maxBody");
    byte[] cut = java.util.Arrays.copyOf(small, small.length - 3);
    assertThatThrownBy(response(cut, "Content-Encoding", name)::text)
        .hasMessageContaining("not valid");
  }

  private static byte[] pack(String coding, byte[] plain) throws IOException {
    Brotli4jLoader.ensureAvailability();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (coding) {
          case "gzip" -> new GZIPOutputStream(packed);
          case "br" -> new BrotliOutputStream(packed);
          case "zstd" -> new ZstdOutputStream(packed);
          default -> new DeflaterOutputStream(packed, new Deflater(6, coding.startsWith("raw")));
        }) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static Response response(byte[] body, String... headers) {
    WireResponse reply = WireResponse.of(200, HeaderFields.of(List.of(headers)), body, 100_000);
    return new Response(reply, Url.parse("http://shop.test/"), 0);
  }
}
