package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.metrics.UserStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changing the load while it runs. */
class LoadControllerTest {
  private final Simulation sim = new Simulation();

  /** Asks for a level in the third second, which takes hold when the fifth begins. */
  private Result steered(Load load, double level, long serviceMillis) {
    sim.after(ofMillis(2500), () -> sim.current().changeLoad(0, level));
    return sim.run(Plan.of(() -> user -> sim.sleep(ofMillis(serviceMillis)), load));
  }

  @ParameterizedTest
  @CsvSource({"10, 100, 640", "100, 10, 460", "0.05, 10, 60", "10, 0, 40"})
  void aRateChangesAtAnEdgeAndNothingVanishes(double from, double to, long arrivals) {
    Result result = steered(Load.rate(from, ofSeconds(10)), to, 1);

    assertThat(result.iterations().ok()).isBetween(arrivals, arrivals + (from < 1 ? 1 : 0));
    assertThat(result.total().latencyMs().max()).isEqualTo(1);
    assertThat(sim.intervals().get(3).asked()).isEqualTo(from);
    assertThat(sim.intervals().get(4).asked()).isEqualTo(to);
    assertThat(result.notes()).singleElement().asString().startsWith("From 4 s on");
  }

  @ParameterizedTest
  @CsvSource({"2, 5, 0", "5, 2, 0", "2, 5, 100", "5, 2, 100"})
  void usersJoinAndLeave(int from, int to, int paceMillis) {
    Load load = Load.users(from, ofSeconds(10)).pace(ofMillis(paceMillis));

    Result result = steered(load, to, paceMillis > 0 ? 1 : 100);

    assertThat(result.iterations().scheduled()).isEqualTo(40L * from + 60L * to);
    assertThat(sim.intervals().get(3).users()).isEqualTo(from);
    assertThat(sim.intervals().get(5).users()).isEqualTo(to);
    assertThat(sim.current().users()).extracting(UserStatus::id).containsExactly(0, 1, 2, 3, 4);
  }

  @Test
  void theVerdictKnowsTheNewRate() {
    Result result = steered(Load.rate(1, ofSeconds(10)).maxUsers(2), 100, 1000);

    assertThat(result.reason()).contains("100/s", "--max-users");
  }

  @Test
  void aChangeInTheWarmUpWaitsForItsEnd() {
    Result result = steered(Load.rate(10, ofSeconds(2)).warmup(ofSeconds(6)), 50, 1);

    assertThat(result.iterations().ok()).isEqualTo(100);
    assertThat(sim.intervals().get(5).asked()).isEqualTo(10);
  }

  @Test
  void anImpossibleLevelIsRefusedAtOnce() {
    LoadController loadController =
        new LoadController(Plan.of(() -> user -> {}, Load.iterations(1, 1)).parts());

    assertThatThrownBy(() -> loadController.requestChange(0, 2.5))
        .hasMessageContaining("Users come whole");
    assertThatThrownBy(() -> loadController.requestChange(0, -1)).isInstanceOf(BadInput.class);
    assertThatThrownBy(() -> loadController.requestChange(1, 1)).isInstanceOf(BadInput.class);
  }
}
