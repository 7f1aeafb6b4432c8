package dev.proofload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.engine.Simulation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MixTest {
  private final List<String> calls = new ArrayList<>();

  @Test
  void branchesRunByWeightAsGroupsAndTheSeedRepeatsThem() {
    Scenario request = user -> user.step("request", () -> {});
    Plan plan =
        Plan.of(
                () -> Mix.of("a", 70, request).and("b", 25, request).and("c", 5, request),
                Load.iterations(4, 2500))
            .seed(7);
    Result result = new Simulation().run(plan);
    assertThat(result.step("a").count()).isBetween(6820L, 7180L);
    assertThat(result.step("c").count()).isBetween(410L, 590L);
    assertThat(result.step("b").group()).isTrue();
    assertThat(result.total().count()).isEqualTo(10_000);
    assertThat(new Simulation().run(plan).step("b").count()).isEqualTo(result.step("b").count());
  }

  @Test
  void branchesAreStartedAndStoppedUnlessTheyHaveNoWeight() {
    run(Mix.of("a", 1, noting("a")).and("off", 0, noting("off")).and("b", 1, noting("b")));
    assertThat(calls).containsExactly("start a", "start b", "stop b", "stop a");
  }

  @Test
  void aBranchThatCannotStartStopsThoseBeforeIt() {
    assertThat(run(Mix.of("a", 1, noting("a")).and("b", 1, noting("broken"))).passed()).isFalse();
    assertThat(calls).containsExactly("start a", "start broken", "stop a");
  }

  @Test
  void badBranchesAreRefused() {
    Mix mix = Mix.of("a", 0, user -> {});
    assertThatThrownBy(() -> mix.and("a", 1, user -> {})).hasMessageContaining("two branches");
    assertThatThrownBy(() -> mix.and("b", -1, user -> {})).hasMessageContaining("weight of -1");
    assertThatThrownBy(() -> run(mix)).isInstanceOf(BadInput.class).hasMessageContaining("of 0");
  }

  private static Result run(Mix mix) {
    return new Simulation().run(Plan.of(() -> mix, Load.iterations(1, 3)));
  }

  private Scenario noting(String name) {
    return new Scenario() {
      @Override
      public void start(User user) {
        calls.add("start " + name);
        if (name.equals("broken")) {
          throw new IllegalStateException();
        }
      }

      @Override
      public void run(User user) {}

      @Override
      public void stop(User user) {
        calls.add("stop " + name);
      }
    };
  }
}
