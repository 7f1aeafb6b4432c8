package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers that pass through a plan, and values in JSONPaths. */
class JsonValuesTest extends PlanFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.00000001",
        "1e3",
        "1E+3",
        "1.50e-7",
        "1.0",
        "-0",
        "-0.0",
        "123456789012345678901234567890"
      })
  void aNumberIsSentAsItCame(String number) {
    server.on("/n", "{\"n\": N, \"all\": [{\"n\": N}]}".replace("N", number));
    write("rows.csv", "n\n" + number + "\n");
    once("""
        settings: {preset: N}
        feeds: {row: {file: rows.csv}}
        setup: [{get: /n, save: {early: $.n}}]
        steps:
          - {get: /n, expect: {$.n: N}, save: {n: $.n, all: $.all, picked: "$.all[?@.n].n"}}
          - set: {kept: N}
          - post: /out
            json: [N, "${n}", "${picked}", "${early}", "${preset}", "${kept}", "${row.n:number}", "${all}"]
          - {post: /out, body: '{"n": ${n}, "text": "${n}"}'}
        """
            .replace("N", number))
        .assertPassed();
    assertThat(
            server.seen.stream()
                .filter(it -> it.target().equals("/out"))
                .map(EchoHttpServer.Seen::body))
        .containsExactly(
            "[N,N,N,N,N,N,N,[{\"n\":N}]]".replace("N", number),
            "{\"n\": N, \"text\": \"N\"}".replace("N", number));
  }

  @ParameterizedTest
  @CsvSource({
    "1e3, 1000, true",
    "-0, 0, true",
    "[1.0], [1], true",
    "0.00000001, 1e-8, true",
    "9007199254740993, 9007199254740992, false",
    "0.10000000000000001, 0.1, false"
  })
  void numbersAreComparedByTheirExactValue(String found, String expected, boolean same) {
    server.on("/n", "{\"n\": " + found + "}");
    assertThat(once("steps: [{get: /n, expect: {$.n: " + expected + "}}]").passed())
        .isEqualTo(same);
  }

  @Test
  void savedValuesColumnsAndSettingsWorkInPaths() {
    server.on(
        "/a",
        """
        {"who": "O'Neil", "a": [{"id": 1, "name": "Ann", "token": "t-one"},
          {"id": 2, "name": "O'Neil", "token": "t-two"}]}""");
    write("rows.csv", "id\n2\n");
    once("""
        settings: {list: a}
        feeds: {row: {file: rows.csv}}
        steps:
          - {get: /a, save: {who: $.who, id: "$.${list}[?@.name == '${who}'].id"}}
          - get: /a
            save:
              token: {json: "$.a[?(@.id == ${row.id})].token"}
              count: $.a[?@.id <= ${id}].length()
          - get: /${count}/${token}
        """)
        .assertPassed();
    assertThat(server.targets()).endsWith("/2/t-two");
  }

  @ParameterizedTest
  @CsvSource({"2, true", "1, false"})
  void conditionsAndStreamsBindValuesToo(int id, boolean passes) {
    String body = "[{\"id\": 1, \"n\": \"one\"}, {\"id\": 2, \"n\": \"two\"}]";
    server.on("/a", body);
    server.on(
        "/feed",
        it ->
            new EchoHttpServer.Answer(
                200, Map.of("Content-Type", "text/event-stream"), "data: " + body + "\n\n"));
    String plan =
        """
        steps:
          - set: {id: ID}
          - {events: /feed, messages: [{receive: one, save: {n: "$[?@.id == ${id}].n"}}]}
          - {get: /a, expect: {"$[?@.n == ${n}].id": 2}}
        """;
    assertThat(once(plan.replace("ID", "" + id)).passed()).isEqualTo(passes);
    assertThat(server.targets()).containsExactly("/feed", "/a");
  }

  @Test
  void aPathCannotUseTheValueThatItSaves() {
    assertThatThrownBy(() -> read("steps: [{get: /, save: {id: '$[?@.id == ${id}]'}}]"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("${id} is not defined");
  }
}
