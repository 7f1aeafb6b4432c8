package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Plan;
import dev.proofload.plan.yaml.YamlParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanSecretsTest extends PlanFixture {
  @Test
  void noSecretReachesTheFolderAnErrorOrATrace() throws IOException {
    environment.put("REGION", "hush-env");
    settings.put("given", "hush-given");
    write("users.csv", "name,code\nann,hush-feed\n");
    server.on("/issue", "{\"t\": \"hush-saved\"}");
    server.on(
        "/fail",
        it ->
            new EchoHttpServer.Answer(
                500, Map.of(), it.target() + it.body() + it.headers().entrySet()));
    Plan plan =
        read(
            """
            base: %s
            # password: hush-comment
            settings: {plain: hush-default, given: hush-unused, api_key: hush-setting}
            headers: {Cookie: a=hush-cookie; b=hush-crumb}
            feeds: {u: users.csv}
            load: {users: 1, iterations: 1}
            steps:
              - {get: /issue, save: {ticket: $.t}}
              - post: /xml
                body: "<password>hush-xml</password> {\\"secret\\": \\"hush-text\\"}"
              - {get: /basic, auth: {basic: {user: ann, password: hush-basic}}}
              - &merged {get: /merged, headers: {X-Token: t}}
              - {<<: {headers: {Authorization: hush-overridden}}, get: /merged, headers: {A: b}}
              - post: /fail?token=hush-query&region=${env.REGION}
                headers:
                  X-Note: &shared hush-alias
                  Authorization: Bearer hush-bearer
                  X-Api-Key: ${plain} ${given} ${u.code} ${ticket}
                json:
                  user: ${u.name}
                  auth: {client_secret: *shared}
                  password: |
                    hush-block
                  region: ${env.REGION}
            """
                .formatted(server.url().replace("//", "//ann:hush-url@")));
    List<String> trace = new ArrayList<>();
    plan.tryOnce(trace::add);
    assertThat(plan.run(folder.resolve("run")).errors()).hasSize(1);
    StringBuilder kept = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("run"))) {
      for (Path file : files.toList()) {
        kept.append(Files.readString(file));
      }
    }
    assertThat(server.seen.getLast().body()).contains("hush-block", "hush-alias", "hush-env");
    assertThat(kept)
        .contains("${env.REGION}", "${u.name}", "$.t", "HTTP 500")
        .doesNotContain("hush");
    assertThat(String.join("\n", trace)).contains("saved: ticket", "/fail").doesNotContain("hush");
    assertThat(YamlParser.parse("kept", plan.source()).items("steps")).hasSize(6);
  }

  @Test
  void theEnvironmentCannotFillWhatTheFolderKeeps() {
    environment.put("TOKEN", "hush-env");
    assertThatThrownBy(
            () -> read("settings: {a: '${env.TOKEN}'}\nlabels: {x: '${a}'}\nsteps: [{get: /}]"))
        .hasMessageContaining("may be a secret")
        .hasMessageNotContaining("hush");
  }
}
