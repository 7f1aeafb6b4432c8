package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Plan;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EscapedSecretsTest extends PlanFixture {
  @ParameterizedTest
  @ValueSource(strings = {"hush\"hush", "hush\\hush", "\\hush\"\\"})
  void aPasswordEchoedInsideAJsonStringIsMasked(String password) throws IOException {
    server.on(
        "/login",
        it ->
            new EchoHttpServer.Answer(
                400, Map.of(), Json.MAPPER.writeValueAsString(Map.of("got", it.body()))));
    environment.put("PW", password);
    Plan plan =
        read(
            """
            load: {users: 1, iterations: 1}
            steps: [{post: /login, json: {p: "${env.PW}"}}]
            """);
    List<String> shown = new ArrayList<>();

    plan.tryOnce(shown::add);
    assertThat(plan.run(folder.resolve("run")).errors().getFirst().sample()).contains("got", "***");

    try (Stream<Path> files = Files.list(folder.resolve("run"))) {
      for (Path file : files.toList()) {
        shown.add(Files.readString(file));
      }
    }
    assertThat(shown).noneMatch(text -> text.contains("hush"));
  }

  @Test
  void theKeptPlanHoldsNoEscapedCopyOfASecret() {
    Plan plan =
        read(
            """
            settings: {password: 'hush"hush'}
            steps: [{post: /a, body: '{"p": "hush\\"hush"}'}]
            """);

    assertThat(plan.source()).contains("/a").doesNotContain("hush");
  }
}
