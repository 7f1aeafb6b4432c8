package dev.proofload.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.TimedMethodName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentOptionsTest {
  @Test
  void listensOnLoopbackByDefault() {
    assertThat(AgentOptions.parse("", "").hostAndPort()).isEqualTo("127.0.0.1:7777");
  }

  @Test
  void aListMayRepeatItsNameOrNot() {
    assertThat(AgentOptions.parse("include=a, b,port=9,include=c,", "").include())
        .extracting(MethodPattern::text)
        .containsExactly("a", "b", "c");
  }

  @Test
  void anotherHostTakesATokenFromEitherPlace() {
    assertThat(AgentOptions.parse("host=0.0.0.0", "outer").token()).isEqualTo("outer");
    AgentOptions options = AgentOptions.parse("host=0.0.0.0,token=c2VjcmV0==", "outer");
    assertThat(options.token()).isEqualTo("c2VjcmV0==");
    assertThat(options.toString()).doesNotContain("c2VjcmV0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host=0.0.0.0        | needs a token
          port=http           | from 1 to 65535
          port=70000          | from 1 to 65535
          com.acme            | not NAME=VALUE
          includes=com.acme   | no option 'includes'
          include=            | has no value
          include=com/acme    | not a pattern
          token=abc,hunter2   | with a comma
          token=abc,hunter2=x | with a comma
          """)
  void aMistakeIsNamedAndNoTokenShown(String text, String message) {
    assertThatThrownBy(() -> AgentOptions.parse(text, ""))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "com.acme, com.acme.shop.Till, pay, true",
    "com.acme, com.acmeish.Till, pay, false",
    "com.acme.*, com.acme.Till, pay, true",
    "com.acme.Till, com.acme.Till$Drawer, open, true",
    "com.acme.Till.pay, com.acme.Till, pay, true",
    "com.acme.Till.pay, com.acme.Till, payBack, false",
    "com.*.*Service, com.acme.OrderService, find, true",
    "*.get*, com.acme.Till, getName, true",
    "*.Till, com.acme.BigTill, pay, false",
  })
  void patternsEndAtTheEdgesOfNames(String text, String type, String method, boolean matches) {
    MethodPattern pattern = new MethodPattern(text);
    assertThat(pattern.matches(type + "." + method)).isEqualTo(matches);
    assertThat(pattern.mayMatchClass(type) || !matches).isTrue();
  }

  @Test
  void overloadsAreToldApartByAsLittleAsItTakes() {
    List<String> util = List.of("java.util.Date");
    List<String> two = List.of("java.lang.String", "int[]");
    assertThat(TimedMethodName.of("S", "m", util, List.of(util)).signature()).isEmpty();
    assertThat(TimedMethodName.of("S", "m", two, List.of(util, two)).signature())
        .isEqualTo("(String, int[])");
    assertThat(
            TimedMethodName.of("S", "m", util, List.of(util, List.of("java.sql.Date"))).signature())
        .isEqualTo("(java.util.Date)");
  }
}
