package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.spi.DeclaredSteps;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeclaredStepsTest extends PlanFixture {
  private static List<String> declared(Plan plan) {
    return ((DeclaredSteps) plan.parts().getFirst().scenario().get()).stepNames();
  }

  @Test
  void aPlanDeclaresExactlyTheStepsThatItsIterationsRecord() {
    server.on(
        "/feed",
        it ->
            new EchoHttpServer.Answer(
                200, Map.of("Content-Type", "text/event-stream"), "data: 1\n\n"));
    Plan plan =
        read(
            """
            load: {users: 1, iterations: 20}
            seed: 1
            setup: [{get: /setup}]
            start: [{get: /start}]
            stop: [{get: /stop}]
            teardown: [{get: /teardown}]
            steps:
              - get: /items/${user.id}?q=1
              - get: /items/${user.id}
              - {get: /, name: "two\\nlines %s"}
              - {group: page, steps: [{parallel: [{get: /a}, {get: /b, name: b}], name: assets}]}
              - {get: /job, until: {status: 200}}
              - {get: /job, until: {status: 200}, name: job}
              - {events: /feed, messages: [{receive: price}]}
              - mix:
                  look: {weight: 1, steps: [{get: /look}]}
                  buy: {weight: 1, steps: [{think: 0s}]}
                  off: {weight: 0, steps: [{get: /off}]}
              - set: {state: a}
              - table: order
                state: state
                rows:
                  - {when: a, then: move, steps: [{get: /move}, {set: {state: b}}]}
                  - {when: b, end: done}
            """
                .formatted("x".repeat(300)));
    Result result = plan.run();
    assertThat(result.errors()).isEmpty();
    assertThat(declared(plan))
        .hasSize(17)
        .containsExactlyInAnyOrderElementsOf(
            result.steps().stream().map(Result.Step::name).toList());
  }
}
