package dev.proofload.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.secrets.Redaction;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @Property(seed = "6", tries = 300)
  void aTimeReadsBackAsItIsWritten(@ForAll @LongRange(max = 300_000_000_000_000_000L) long nanos) {
    Duration time = Duration.ofNanos(nanos);

    assertThat(Durations.parse(Durations.format(time))).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource({"1h30m, PT1H30M", "1.5S, PT1.5S", "2 min, PT2M", "250µs, PT0.00025S", "0, PT0S"})
  void timesAsPeopleWriteThem(String text, Duration time) {
    assertThat(Durations.parse(text)).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-1s", "1,5s", "5x", "1s later", "99999999d"})
  void whatIsNotATimeIsRefused(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(BadInput.class);
  }

  @Test
  void figuresNeverRoundToNothingOrToEverything() {
    assertThat(Numbers.percent(1e-7)).isEqualTo("0.00001%");
    assertThat(Numbers.percent(0.99999)).isEqualTo("99.9%");
    assertThat(Numbers.millis(0.03)).isEqualTo("30 µs");
    assertThat(Numbers.millis(999.7)).isEqualTo("1 s");
    assertThat(Numbers.rate(123_456.7)).isEqualTo("123,457/s");
  }

  @Test
  void terminalEscapesAndLineBreaksDoNotSurvive() {
    assertThat(Text.plain("a\u001b[2J\r\nb\u009b")).isEqualTo("a\ufffd[2J b\ufffd");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "http://ann:pw1@host/a | http://***@host/a",
        "/a?access_token=abc123&page=2 | /a?access_token=***&page=2",
        "Authorization: Bearer abcDEF123456 | Authorization: Bearer ***",
        "{\"user\":\"ann\",\"password\": \"a\\\"b\"} | {\"user\":\"ann\",\"password\": \"***\"}",
        "got eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln back | got *** back",
        "Basic authentication is required | Basic authentication is required",
        "GET /a?token=${token}&monkey=3 | GET /a?token=${token}&monkey=3"
      })
  void whatIsShapedLikeASecretIsMasked(String text, String masked) {
    assertThat(Redaction.ofSecrets(text, each -> {})).isEqualTo(masked);
  }

  @Test
  void aSettingThatIsOnlyAnAddressIsShown() {
    Map<String, String> known = Map.of("base", "http://shop:80", "hook", "http://chat/T0K3N");

    assertThat(Redaction.ofAll("http://shop:80 and http://chat/T0K3N", known::forEach))
        .isEqualTo("http://shop:80 and ***");
  }

  @Test
  void overlappingSecretsLeaveNothingBehind() {
    Map<String, String> known = Map.of("a", "abcdef", "b", "defghi", "apiKey", "xyz");

    assertThat(Redaction.ofAll("<abcdefghi xyz>", known::forEach)).isEqualTo("<*** ***>");
    assertThat(Redaction.ofSecrets("<abcdef xyz>", known::forEach)).isEqualTo("<abcdef ***>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a/b+c \"é'=",
        "a%2Fb%2Bc+%22%C3%A9%27%3D",
        "a%2fb%2bc%20%22%c3%a9'%3d",
        "a/b%2Bc%20%22%C3%A9'=",
        "a\\/b+c \\\"\\u00e9'=",
        "a/b\\u002Bc \\\"é\\u0027\\u003d",
        "a&#x2F;b+c &quot;é&#39;&#61;"
      })
  void aSecretIsMaskedHoweverAServerEscapesIt(String echoed) {
    Map<String, String> known = Map.of("password", "a/b+c \"é'=");

    assertThat(Redaction.ofSecrets("5%25 <" + echoed + "> &amp;", known::forEach))
        .isEqualTo("5%25 <***> &amp;");
  }
}
