package dev.proofload.http.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
  @ParameterizedTest
  @CsvSource({
    "http://h, '', http://h/, GET /",
    "HTTP://My_Host:80/api/, /a, http://my_host/api/a, GET /a",
    "https://u:p@h/a b?k=1#f, '', https://h/a%20b?k=1, GET /a%20b",
    "http://h/api?k=1, a?b=é, http://h/api/a?k=1&b=%C3%A9, GET a",
    "http://h/api, http://h/a?k=1, http://h/a?k=1, GET /a",
    "http://h/api, https://u:p@[::1]:8/a;s=1?k=1, https://[::1]:8/a;s=1?k=1, GET https://[::1]:8/a",
    "http://bücher.test, /go?to=http://x/, http://xn--bcher-kva.test/go?to=http://x/, GET /go"
  })
  void aTemplateIsAddedToItsBase(String base, String text, String url, String step) {
    HttpTemplate template = HttpTemplate.of("GET", text, Url.parse(base));

    assertThat(template.fill(new Object[0])).hasToString(url);
    assertThat(template.stepName()).isEqualTo(step);
  }

  @ParameterizedTest
  @CsvSource({
    "g, http://a/b/c/g",
    "./g/, http://a/b/c/g/",
    "/g?y#s, http://a/g?y",
    "//g, http://g/",
    "?y, http://a/b/c/d?y",
    "#s, http://a/b/c/d?q",
    ".., http://a/b/",
    "../../../g, http://a/g",
    "https://x/a b, https://x/a%20b"
  })
  void linksResolveAsInRfc3986(String link, String url) {
    assertThat(Url.parse("http://a/b/c/d?q").resolve(link)).hasToString(url);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:8080",
        "ann:hush@host/?k=hush",
        "ftp://h",
        "http://",
        "http://a b/",
        "http://h:99999",
        "http://ann:hush/x@h",
        "http://[::1",
        "http://{host}/"
      })
  void whatIsNoUrlIsRefusedWithoutItsSecrets(String text) {
    assertThatThrownBy(() -> Url.parse(text))
        .isInstanceOf(BadInput.class)
        .hasMessageNotContaining("hush");
  }

  @Property(tries = 300, seed = "1")
  void encodingKeepsAValueAndIsNeverDoneTwice(@ForAll String value) {
    assertThat(PercentEncoding.decode(PercentEncoding.encodeValue(value))).isEqualTo(value);
    assertThat(PercentEncoding.encodeUrl(PercentEncoding.encodeValue(value)))
        .isEqualTo(PercentEncoding.encodeValue(value));
    assertThat(PercentEncoding.encodeUrl(PercentEncoding.encodeUrl(value)))
        .isEqualTo(PercentEncoding.encodeUrl(value))
        .matches("[!-~]*");
  }
}
