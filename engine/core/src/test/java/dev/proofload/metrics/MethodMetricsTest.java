package dev.proofload.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MethodMetricsTest {
  private static final MethodName PAY = new MethodName("com.acme.Till", "pay");
  private static final PhaseOutline PHASE =
      PhaseOutline.of(Plan.of(() -> user -> {}, Load.users(1, Duration.ofSeconds(2))));

  @Test
  void aResultIsRebuiltFromStoredLinesByPhaseWithoutTheWarmUp() {
    Result result =
        replay(
            PHASE,
            second(Stage.WARMUP, PAY, 9_000_000, 9_000_000),
            second("", PAY, 40, 10),
            second("hold", PAY, 100, 30),
            PHASE,
            second("", PAY, 1_000, 1_000));

    Result.Method pay = result.phases().getFirst().methods().getFirst();
    assertThat(MethodName.of(pay)).isEqualTo(PAY);
    assertThat(pay.count()).isEqualTo(2);
    assertThat(pay.latencyMs().min()).isEqualTo(40e-6);
    assertThat(pay.latencyMs().mean()).isEqualTo(70e-6);
    assertThat(pay.deltaMs()).isEqualTo(60e-6);
    assertThat(pay.totalMs()).isEqualTo(140e-6);
    assertThat(pay.selfMs()).isEqualTo(40e-6);
    assertThat(result.phases().getLast().methods().getFirst().count()).isEqualTo(1);
    assertThat(result.methods().getFirst().count()).isEqualTo(3);
  }

  @Test
  void onlyOverloadsHaveASignatureAndTheMostSelfTimeComesFirst() {
    MethodName overload = new MethodName("com.acme.Till", "find", "(int)");
    Result result = replay(PHASE, second("", PAY, 900, 1), second("", overload, 50, 50));

    var methods = Json.MAPPER.valueToTree(result).get("methods");
    assertThat(methods.get(0).get("signature").asString()).isEqualTo("(int)");
    assertThat(methods.get(1).has("signature")).isFalse();
    assertThat(Json.MAPPER.readValue(Json.pretty(result), Result.class)).isEqualTo(result);
  }

  @Test
  void methodsBeyondTheLimitStillCount() {
    MethodMetrics methods = new MethodMetrics();
    for (int i = 0; i < MethodMetrics.MAX_METHODS + 7; i++) {
      methods.of(new MethodName("Wide", "m" + i)).add(5, 5);
    }
    assertThat(methods.all()).hasSize(MethodMetrics.MAX_METHODS + 1);
    assertThat(methods.of(MethodName.OTHERS).latency().count()).isEqualTo(7);
  }

  @Test
  void aWarmUpThatRunsOnIsToldOnlyWhereTheTargetCounts() {
    Window late = new Window();
    late.started().add(Outcomes.Status.OK, 1, 1, 1);
    Interval spill = new Interval(1, 1, 1, 1, 0, Map.of(Stage.WARMUP, late), Map.of(), List.of());

    assertThat(replay(PHASE, spill).notes()).isEmpty();
    assertThat(replay(PHASE, second("", PAY, 1, 1)).notes()).isEmpty();
    assertThat(replay(PHASE, spill, second("", PAY, 1, 1)).notes())
        .singleElement()
        .asString()
        .startsWith("1 iteration of the warm-up ran on");
  }

  private static Interval second(String stage, MethodName method, long nanos, long self) {
    Window window = new Window();
    window.methods().of(method).add(nanos, self);
    return new Interval(0, 1, 1, 1, 0, Map.of(stage, window), Map.of(), List.of());
  }

  private static Result replay(HistoryEntry... history) {
    ResultAggregator aggregator = new ResultAggregator();
    for (HistoryEntry entry : history) {
      aggregator.accept(
          Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(entry), HistoryEntry.class));
    }
    return aggregator.result();
  }
}
