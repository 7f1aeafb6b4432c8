package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Result;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Features of a step that are used together. */
class StepCombinationsTest extends PlanFixture {
  private static List<String> errors(Result result) {
    return result.errors().stream().map(error -> error.step() + ": " + error.kind()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [{"ok": true}, {"ok": true}]  |
      [{"ok": true}, {"ok": false}] | is false, not true, in match 2 of 2
      [{"ok": false}, {"ok": true}] | is false, not true, in match 1 of 2
      []                            | is missing
      """)
  void aPathMustHoldForEachOfItsMatches(String items, String objection) {
    String body = "{\"items\": " + items + "}";
    server.on("/a", body);
    server.on(
        "/feed",
        it ->
            new EchoHttpServer.Answer(
                200, Map.of("Content-Type", "text/event-stream"), "data: " + body + "\n\n"));
    for (String step :
        List.of(
            "{get: /a, %s}",
            "{parallel: [{get: /a, %s}]}", "{events: /feed, messages: [{receive: one, %s}]}")) {
      Result result = once("steps: [" + step.formatted("expect: {'$.items[*].ok': true}") + "]");
      if (objection == null) {
        result.assertPassed();
      } else {
        assertThat(result.passed()).isFalse();
        assertThat(result.errors().getFirst().sample()).startsWith("$.items[*].ok " + objection);
      }
    }
  }

  @Test
  void untilWaitsForEveryMatch() {
    Queue<String> replies = new ArrayDeque<>(List.of("[]", "[1, 0]", "[1, 1]"));
    server.on("/jobs", it -> new EchoHttpServer.Answer(200, Map.of(), replies.remove()));
    once("steps: [{get: /jobs, until: {'$[*]': 1, every: 1ms}}]").assertPassed();
    assertThat(replies).isEmpty();
  }

  @Test
  void aRepeatedHeaderMustHaveTheValueEachTime() {
    server.on(
        "/a",
        it -> new EchoHttpServer.Answer(200, new TreeMap<>(Map.of("X-A", "1", "x-a", "2")), ""));
    assertThat(errors(once("steps: [{get: /a, expect: {headers: {X-A: '1'}}}]")))
        .containsExactly("GET /a: unexpected the header X-A");
  }

  @ParameterizedTest
  @CsvSource({
    "202, 200, 200, 3,", "304, 200, 200, 3,", "202, 410, 410, 3,",
    "202, 201, 200, 3, unexpected status", "500, 200, 200, 1, HTTP 500",
        "404, 200, 200, 1, HTTP 404"
  })
  void expectAppliesToTheLastPoll(int early, int last, int expected, int polls, String error) {
    server.on(
        "/job",
        it ->
            server.seen.size() < 3
                ? new EchoHttpServer.Answer(early, Map.of(), "")
                : new EchoHttpServer.Answer(last, Map.of(), "{\"state\": \"DONE\"}"));
    Result result =
        once(
            "steps: [{get: /job, until: {$.state: DONE, every: 1ms}, expect: {status: %s}}]"
                .formatted(expected));
    assertThat(server.seen).hasSize(polls);
    assertThat(errors(result)).isEqualTo(error == null ? List.of() : List.of("GET /job: " + error));
  }

  @Test
  void aPollStillFollowsRedirects() {
    server.on("/job", it -> new EchoHttpServer.Answer(303, Map.of("Location", "/result"), ""));
    server.on("/result", "{\"state\": \"DONE\"}");
    once("steps: [{get: /job, until: {$.state: DONE}, expect: {status: 200}}]").assertPassed();
    assertThat(server.targets()).containsExactly("/job", "/result");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: it, delete: '/users/${id}'}",
        "{name: it, delete: '${id}'}",
        "{name: it, delete: '${id}/keys'}",
        "{name: it, delete: '${base}/users/${id}'}",
        "{name: it, delete: 'http://127.0.0.1:PORT${id}/users'}",
        "{parallel: [{get: /a}, {name: it, delete: '/users/${id}'}]}",
        "{name: it, websocket: '/rooms/${id}', messages: [{send: hi}]}",
        "{name: it, events: '/rooms/${id}', messages: [{receive: one}]}"
      })
  void anEmptyValueInAUrlFailsItsStepUnsent(String step) {
    String port = server.url().replaceFirst(".*:", "");
    Result result = once("steps: [{set: {id: ''}}, " + step.replace("PORT", port) + "]");
    assertThat(errors(result)).containsExactly("it: empty value");
    assertThat(result.step("it").failed()).isOne();
    assertThat(server.seen).isEmpty();
  }

  @Test
  void anEmptySettingMayBeAPrefixButNotAWholeUrl() {
    settings.put("prefix", "");
    once("steps: [{get: '${prefix}/a'}]").assertPassed();
    assertThat(server.targets()).containsExactly("/a");
    assertThatThrownBy(() -> read("steps: [{delete: '${prefix}'}]"))
        .hasMessageContainingAll("plan.yaml:1:", "is empty");
  }

  @Test
  void anUnfitValueFailsTheStepThatNeedsIt() {
    Result result = once("steps: [{set: {n: x}}, {post: /a, json: ['${n:number}']}]");
    assertThat(errors(result)).containsExactly("POST /a: not a number");
    assertThat(result.step("POST /a").failed()).isOne();
  }

  @Test
  void noBodyPassesByContainingAnEmptyValue() {
    assertThat(errors(once("steps: [{set: {id: ''}}, {get: /a, expect: {contains: '${id}'}}]")))
        .containsExactly("GET /a: empty value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [${v}] hi                      | [a"&b] hi
      [${v}] ${v}                    | [a"&b] a"&b
      [${v}] [${v}]                  | [a"&b] [a"&b]
      {${v}} says "${v}"             | {a"&b} says "a"&b"
      <${v}> hi                      | <a"&b> hi
      <a b="${v}"/>                  | <a b="a&quot;&amp;b"/>
      [${v}, "${v}"]                 | ["a\\"&b", "a\\"&b"]
      {${v}: 1.${random.5..5}}       | {"a\\"&b": 1.5}
      {"a": "${v}"}~{"b": ${v}}~     | {"a": "a\\"&b"}~{"b": "a\\"&b"}~
      """)
  void aBodyWithNoTypeIsEscapedOnlyIfItIsJsonOrXml(String body, String sent) {
    settings.put("v", "a\"&b");
    String quoted = body.replace("\"", "\\\"").replace("~", "\\n");
    once("steps: [{post: /, body: \"" + quoted + "\"}]").assertPassed();
    assertThat(server.seen.getFirst().body()).isEqualTo(sent.replace('~', '\n'));
  }

  @Test
  void aContentTypeThatIsAValueStillGetsItsEscapes() {
    settings.putAll(Map.of("v", "a\"&b", "form", "application/x-www-form-urlencoded"));
    once("""
        steps:
          - {post: /, headers: {Content-Type: "${form}"}, body: "v=${v}"}
          - set: {kind: application/json}
          - {post: /, headers: {Content-Type: "${kind}"}, body: '["${v}"]'}
        """)
        .assertPassed();
    assertThat(server.seen)
        .map(EchoHttpServer.Seen::body)
        .containsExactly("v=a%22%26b", "[\"a\\\"&b\"]");
  }
}
