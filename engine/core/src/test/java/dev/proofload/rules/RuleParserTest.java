package dev.proofload.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.rules.Rule.Metric;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleParserTest {
  @Test
  void readsEveryPart() {
    String text = "POST /carts/{id}:pay: P99.9<=1.5s during big spike";

    assertThat(Rule.parse(text))
        .isEqualTo(
            new Rule(
                text,
                "POST /carts/{id}:pay",
                new Metric.Time("p999"),
                Rule.Comparison.AT_MOST,
                1500,
                "big spike",
                Duration.ZERO));
  }

  @ParameterizedTest
  @CsvSource({
    "errors < 0.1%, 0.001",
    "errors <= 0, 0",
    "rate > 100/s, 100",
    "missed / calls < 3%, 0.03",
    "http.status.503 < 5, 5",
    "*: mean < 250us, 0.25"
  })
  void readsLimitsInTheirUnits(String rule, double limit) {
    assertThat(Rule.parse(rule).limit()).isEqualTo(limit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "p99 < 200 | a number and a unit",
        "p98 < 200ms | p50, p75, p90",
        "latency < 200ms | no latency metric 'latency'",
        "errors < 1 | errors < 1%",
        "p99 200ms | METRIC < VALUE",
        "login: calls < 3 | A step has no metric"
      })
  void aMistakeGetsItsFix(String rule, String fix) {
    assertThatThrownBy(() -> Rule.parse(rule))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(rule)
        .hasMessageContaining(fix);
  }

  @Property(seed = "5", tries = 500)
  void anyTextIsARuleOrBadInput(@ForAll long seed) {
    String[] words = {
      "p99", "errors", ":", " ", "<", ">", "=", "1", ".", "ms", "%", "/", " during ", " over ", "x"
    };
    String text =
        new Random(seed)
            .ints(6, 0, words.length)
            .mapToObj(i -> words[i])
            .collect(Collectors.joining());

    try {
      assertThat(Rule.parse(Rule.parse(text).toString()).limit()).isFinite();
    } catch (BadInput e) {
      assertThat(e).hasMessageStartingWith("Cannot read the rule");
    }
  }
}
