package dev.proofload.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.store.Json;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  private static final List<UnaryOperator<String>> ENCODERS =
      List.of(
          text -> text,
          text -> Json.MAPPER.writeValueAsString(text).replaceAll("^\"|\"$", ""),
          text -> URLEncoder.encode(text, UTF_8),
          text ->
              text.replace("&", "&amp;")
                  .replace("\"", "&quot;")
                  .replace("<", "&lt;")
                  .replace("\\", "&bsol;")
                  .replace("é", "&eacute;")
                  .replace("ÿ", "&yuml;"),
          text -> symbols(text, "&#x%X;"),
          text -> symbols(text, "\\u%04x"));

  private static String symbols(String text, String format) {
    return text.chars()
        .mapToObj(
            c -> c < 128 && Character.isLetterOrDigit(c) ? "" + (char) c : format.formatted(c))
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"pa\"ss", "pa\\ss", "end\\", "\"a\\n%41&amp;\\", "é ÿ+<\b€x"})
  void aSecretIsMaskedUnderAnyThreeLayersOfEscapes(String value) {
    for (var inner : ENCODERS) {
      for (var middle : ENCODERS) {
        for (var outer : ENCODERS) {
          String echo = "{\"got\":\"" + outer.apply(middle.apply(inner.apply(value))) + "\"}";
          assertThat(Redaction.ofSecrets(echo, known -> known.accept("password", value)))
              .as(echo)
              .matches("\\{\"got\":\"?\\*\\*\\*\"?}");
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Referer, http://shop/notes/17, true",
    "next, /Account/sign-in, true",
    "page, http://shop/login, true",
    "Referer, http://shop/reset?t=abcd, false",
    "Referer, http://ann:abcd@shop/, false",
    "hook, http://chat/hooks/T0K3N, false",
    "hook, /hooks/qwhzkdnvbxmcjfurytpa, false",
    "secret_url, http://shop/login, false"
  })
  void anAddressIsShownUnlessItMayHoldASecret(String name, String address, boolean shown) {
    assertThat(Redaction.ofAll(address, known -> known.accept(name, address)))
        .isEqualTo(shown ? address : Redaction.MASK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:oracle:thin:scott/tiger@db:1521/x      | jdbc:oracle:thin:scott/***@db:1521/x
          jdbc:oracle:thin:scott/t@g:r/1@//db/x       | jdbc:oracle:thin:scott/***@//db/x
          jdbc:oracle:oci:c##ann/"ti ger"@db          | jdbc:oracle:oci:c##ann/***@db
          jdbc:postgresql://scott/tiger@db/x          | jdbc:postgresql://scott/***@db/x
          jdbc:oracle:thin:scott/${env.PW}@db         | jdbc:oracle:thin:scott/${env.PW}@db
          jdbc:oracle:thin:@db:1521/x                 | jdbc:oracle:thin:@db:1521/x
          jdbc:postgresql://db/x?user=ann@example.com | jdbc:postgresql://db/x?user=ann@example.com
          {"body":"{\\"password\\":\\"tiger\\"}"}     | {"body":"{\\"password\\":\\"***\\"}"}
          """)
  void anUnknownPasswordIsMaskedByItsPlace(String text, String masked) {
    assertThat(Redaction.ofSecrets(text, none -> {})).isEqualTo(masked);
  }
}
