package dev.proofload.http;

import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.ScriptedServer.OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathValuesTest {
  @ParameterizedTest
  @ValueSource(strings = {"/users/{id}", "/users/{id}/keys", "/users/{id}.json?a=1", "{id}"})
  void anEmptySegmentFailsItsStepUnsent(String path) throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      Result result = once(server.url(), http -> http.delete(path, "").named("remove").send());

      assertThat(result.step("remove").failed()).isOne();
      assertThat(result.errors())
          .map(e -> e.step() + ": " + e.kind())
          .containsExactly("remove: empty value");
      assertThat(server.requests).isEmpty();
    }
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {".", ".."})
  void soDoDotsAndNull(String value) throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      Result result = once(server.url(), http -> http.get("/a/{v}/b", value).send());

      assertThat(result.step("GET /a/{v}/b").failed()).isOne();
      assertThat(server.requests).isEmpty();
    }
  }

  @Test
  void aSuffixOrAQueryValueMayBeEmpty() throws Exception {
    try (ScriptedServer server = ScriptedServer.answering(request -> OK)) {
      passing(server.url(), http -> http.get("/a{x}/{y}{z}?q={q}", "", "", "b", "").send());

      assertThat(server.requests.getFirst()).startsWith("GET /a/b?q= ");
    }
  }
}
