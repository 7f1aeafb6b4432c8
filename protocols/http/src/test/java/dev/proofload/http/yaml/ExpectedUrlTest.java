package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Result;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a step must end, and with which class of status. */
class ExpectedUrlTest extends PlanFixture {
  private Result endingAt(String location, String expect) {
    server.on("/go", it -> new EchoHttpServer.Answer(302, Map.of("Location", location), ""));
    return once(
        """
        steps:
          - set: {id: 7, name: "a b/é", star: "*", none: "", link: "/orders/7?x=1"}
          - {get: /go, expect: %s}
        """
            .formatted(expect));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /orders/7?a=1#b        | /orders/${id}            | true
      /orders/7/             | /orders/7?b=${none}#c    | true
      /orders/7              | /orders/*/               | true
      /orders/7              | ${base}/orders/${id}     | true
      /orders/7              | ${link}                  | true
      /orders/7;jsessionid=A | /orders/7                | true
      /%7eann/caf%c3%a9      | /~ann/café               | true
      /u/a%20b%2F%C3%A9      | /u/${name}               | true
      /u/a%2Fb               | /u/*                     | true
      /                      | /                        | true
      /                      | ${base}                  | true
      /                      | /*                       | false
      /login                 | /                        | false
      /orders/8              | /orders/${id}            | false
      /orders/7/edit         | /orders/*                | false
      /orders/               | /orders/*                | false
      /orders/7              | /orders/${star}          | false
      /orders                | /orders/${none}          | false
      /Orders/7              | /orders/7                | false
      /orders/7              | http://127.0.0.1/orders/7 | false
      """)
  void theLastAddressIsCompared(String location, String expected, boolean passes) {
    assertThat(endingAt(location, "{url: '" + expected + "'}").passed()).isEqualTo(passes);
  }

  @ParameterizedTest
  @CsvSource({
    "/app, /app/home, /home, true",
    "/app/, /app/orders/7, /orders/*, true",
    "/app, /app/, /, true",
    "/app, /app/home, /app/home, true",
    "/app, /app/app/home, /app/home, true",
    "/app, /app/login, /home, false",
    "/app, /home, /home, false",
    "/app, /, /, false",
    "/app, /app, /*, false"
  })
  void aPathIsAddedToTheBase(String prefix, String location, String expected, boolean passes) {
    settings.put("base", server.url() + prefix);
    server.on("/app/go", it -> new EchoHttpServer.Answer(302, Map.of("Location", location), ""));

    Result result = once("steps: [{get: /go, expect: {url: '" + expected + "'}}]");

    assertThat(result.passed()).isEqualTo(passes);
    assertThat(result.errors())
        .allSatisfy(
            error ->
                assertThat(error.sample())
                    .contains("not " + expected + " under " + server.url() + "/app"));
  }

  @Test
  void aFailureSaysWhereTheStepEnded() {
    var error = endingAt("/login?next=abc", "{status: 2xx, url: '/orders/${id}'}").errors().get(0);
    assertThat(error.kind()).isEqualTo("unexpected URL");
    assertThat(error.sample())
        .startsWith("URL is " + server.url() + "/login, not /orders/{id}")
        .doesNotContain("next");
  }

  @ParameterizedTest
  @CsvSource({"204, 2xx, true", "404, 2xx, false", "404, '[200, 4xx]', true", "200, 4xx, false"})
  void aStatusMayBeAClass(int status, String expected, boolean passes) {
    server.on("/end", it -> new EchoHttpServer.Answer(status, Map.of(), ""));
    assertThat(endingAt("/end", "{status: " + expected + "}").passed()).isEqualTo(passes);
  }

  @Test
  void anAddressThatIsNeitherPathNorUrlIsRefused() {
    assertThatThrownBy(() -> read("steps: [{get: /, expect: {url: 'orders/${uuid}'}}]"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("must be a path");
  }
}
