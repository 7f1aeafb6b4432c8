package dev.proofload.engine.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.engine.Simulation;
import org.junit.jupiter.api.Test;

class ArrivalRateExecutorTest {
  private final Simulation machine = new Simulation();

  private Result atAThousandASecond(Scenario scenario) {
    return machine.run(Plan.of(() -> scenario, Load.rate(1000, ofSeconds(2))));
  }

  @Test
  void aGeneratorThatIsBehindDoesNotStartAUserForEachLateArrival() {
    Result result = atAThousandASecond(user -> machine.freeze(ofMillis(2)));

    assertThat(result.iterations().ok()).isEqualTo(2000);
    assertThat(result.iterations().latencyMs().max()).isGreaterThan(1900);
    assertThat(result.users()).isLessThan(100);
  }

  @Test
  void aSlowTargetGetsEveryArrivalOnTime() {
    Result result = atAThousandASecond(user -> machine.sleep(ofMillis(500)));

    assertThat(result.users()).isBetween(500, 501);
    assertThat(result.iterations().latencyMs().max()).isEqualTo(500);
  }
}
