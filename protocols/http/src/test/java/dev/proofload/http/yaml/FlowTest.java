package dev.proofload.http.yaml;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.spi.PhaseDirector;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FlowTest extends PlanFixture {
  @Test
  void loadsRulesAndLabelsReachThePlan() {
    settings.put("peak", "300");
    Plan plan =
        read(
            """
            settings: {peak: 1, release: 1.10}
            scenarios:
              open:
                load: [{rate: "0..${peak}", duration: 5m}, {name: hold, rate: "${peak}", duration: 20m}]
                steps: [{get: /}]
              closed:
                load: {users: 3, iterations: 4, warmup: 2s, pace: 1s}
                steps: [{get: /}]
              plain: {steps: [{get: /}]}
            require: "*: p95 < 500ms during hold"
            abort-unless: [errors < 20% over 1m]
            labels: {release: "${release}"}
            seed: 7
            grace: 3s
            start_timeout: 90s
            """);
    assertThat(plan.parts())
        .extracting(Plan.Part::load)
        .containsExactly(
            Load.rate(
                Stage.ramp(0, 300, ofMinutes(5)), Stage.hold(300, ofMinutes(20)).named("hold")),
            Load.iterations(3, 4).warmup(ofSeconds(2)).pace(ofSeconds(1)),
            Load.users(10, ofSeconds(10)));
    assertThat(plan.rules() + " " + plan.abortRules())
        .isEqualTo("[*: p95 < 500ms during hold] [errors < 20% over 1m]");
    assertThat(plan.labels()).isEqualTo(Map.of("release", "1.10"));
    assertThat(plan.seed()).isEqualTo(7);
    assertThat(plan.grace()).isEqualTo(ofSeconds(3));
    assertThat(plan.startTimeout()).isEqualTo(ofSeconds(90));
  }

  @Test
  void setUpStartStopAndTearDownRunInTheirPlacesAndOutsideTheFigures() {
    server.on("/tenant", "{\"id\": 12}");
    Result result =
        read("""
            load: {users: 2, iterations: 3}
            settings: {zone: 0}
            setup: [{post: /tenant, save: {tenant: $.id}}, {set: {zone: north}}]
            start: [{get: "/start/${tenant}"}]
            steps:
              - group: work
                steps: [{post: /work, json: {tenant: "${tenant}", zone: "${zone}"}}, {think: 1ms..2ms}]
            stop: [{get: /stop}]
            teardown: [{delete: "/tenant/${tenant}"}]
            """)
            .run();
    assertThat(server.targets())
        .startsWith("/tenant", "/start/12", "/start/12", "/work")
        .endsWith("/stop", "/tenant/12")
        .hasSize(12);
    assertThat(server.seen.get(3).body()).isEqualTo("{\"tenant\":12,\"zone\":\"north\"}");
    assertThat(result.total().count()).isEqualTo(6);
    assertThat(result.step("work").group()).isTrue();
  }

  @Test
  void aMixFollowsItsWeightsAndAJavaBranchSharesCookiesAndValues() {
    server.on(
        "/login",
        it -> new EchoHttpServer.Answer(200, Map.of("Set-Cookie", "s=1"), "{\"id\": \"a b\"}"));
    write(
        "Buy.java",
        """
        import dev.proofload.*;
        public class Buy implements Scenario {
          public void run(User user) {
            String id = dev.proofload.plan.Values.of(user).get("id");
            dev.proofload.http.Http.of(user, user.setting("base")).post("/buy/{id}", id).send();
          }
        }
        """);
    settings.clear();
    read("""
            base: %s
            seed: 1
            load: {users: 2, iterations: 200}
            start: [{get: /login, save: {id: $.id}}]
            mix:
              look: {weight: 75, steps: [{get: /look}]}
              buy: {weight: 25, java: Buy.java}
              never: {weight: 0, steps: [{get: /never}]}
            """
            .formatted(server.url()))
        .run()
        .assertPassed();
    assertThat(Collections.frequency(server.targets(), "/buy/a%20b")).isBetween(70, 130);
    assertThat(server.targets()).hasSize(402).doesNotContain("/never");
    assertThat(server.seen.subList(2, 402))
        .allMatch(it -> "s=1".equals(it.headers().getFirst("Cookie")));
  }

  @Test
  void generatedValuesDoNotRepeatAcrossUsersIterationsOrPhases() {
    read("""
            load: {users: 4, iterations: 10}
            steps:
              - set: {id: "${uuid}"}
              - post: /${unique}
                body: ${id} ${id} ${random.1..3}
            """)
        .using(PhaseDirector.repeat(2))
        .run();
    assertThat(server.targets()).hasSize(80).doesNotHaveDuplicates();
    var words = server.seen.stream().map(it -> it.body().split(" ")).toList();
    assertThat(words).allMatch(it -> it[0].equals(it[1]) && UUID.fromString(it[0]).version() == 4);
    assertThat(words).extracting(it -> it[0]).doesNotHaveDuplicates();
    assertThat(words).extracting(it -> it[2]).containsOnly("1", "2", "3");
  }

  @Test
  void anchorsAndMergesRepeatAStep() {
    once("""
            steps:
              - &first {get: /a, headers: {X-N: "1"}}
              - {<<: *first, get: /b}
              - *first
            """)
        .assertPassed();
    assertThat(server.targets()).containsExactly("/a", "/b", "/a");
    assertThat(server.seen).allMatch(it -> it.headers().getFirst("X-N").equals("1"));
  }

  @Test
  void aSavedNullIsJsonsNullAndNeverTheWord() {
    server.on("/item", "{\"id\": null}");
    String first = "steps:\n- {get: /item, save: {id: $.id}}\n- ";
    once(first + "{post: /a, json: {id: '${id}'}}").assertPassed();
    assertThat(server.seen.getLast().body()).isEqualTo("{\"id\":null}");
    for (String step :
        List.of(
            "get: /a/${id}",
            "{get: /a, query: {id: '${id}'}}",
            "{get: /a, headers: {X-Id: '${id}'}}",
            "{post: /a, json: {id: 'no. ${id}'}}")) {
      server.seen.clear();
      assertThat(once(first + step).errors())
          .extracting(error -> error.kind())
          .containsExactly("null value");
      assertThat(server.targets()).containsExactly("/item");
    }
  }
}
