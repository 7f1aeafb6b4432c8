package dev.proofload.engine.user;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Failure;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Mix;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Verdict;
import dev.proofload.spi.SequentialScenario;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BranchCoverageTest {
  private final List<String> ran = new CopyOnWriteArrayList<>();

  private Scenario note(String name) {
    return user -> ran.add(name);
  }

  private static Plan plan(Supplier<Scenario> scenario) {
    return Plan.of(scenario, Load.byDefault());
  }

  @Test
  void eachBranchOfNestedMixesRunsOnceWhateverItsWeight() {
    plan(() ->
            Mix.of("a", 999, note("a"))
                .and("off", 0, note("off"))
                .and("b", 1, Mix.of("c", 99, note("c")).and("d", 1, note("d"))))
        .tryOnce(line -> {})
        .assertPassed();

    assertThat(ran).containsExactly("a", "c", "d");
  }

  @Test
  void aBrokenBranchFailsTheTryAndTheOthersStillRun() {
    Scenario broken =
        user -> {
          throw new Failure("broken", "no");
        };

    Result result =
        plan(() -> Mix.of("a", 1, broken).and("b", 99, note("b")).and("c", 1, broken))
            .tryOnce(line -> {});

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.errors())
        .map(e -> e.step() + e.count())
        .containsExactlyInAnyOrder("a1", "c1");
    assertThat(ran).containsExactly("b");
  }

  @Test
  void eachBranchGetsTheStepsAroundTheMixAndItsOwnRowWhileOneIsLeft() {
    Scenario scenario =
        user -> {
          ran.add("cart " + user.feed("rows").get("n"));
          Mix.of("pay", 1, note("pay"))
              .and("cancel", 1, note("cancel"))
              .and("keep", 1, note("keep"))
              .run(user);
        };

    plan(() -> scenario)
        .feed("rows", Feed.of(List.of(Map.of("n", "1"), Map.of("n", "2")), Feed.Order.ONCE))
        .tryOnce(line -> {})
        .assertPassed();

    assertThat(ran).containsExactly("cart 1", "pay", "cart 2", "cancel", "cart 2", "keep");
  }

  @Test
  void twoMixesWithTheSameNamesAreEachCovered() {
    plan(() ->
            new SequentialScenario(
                List.of(
                    Mix.of("a", 1, note("1a")).and("b", 1, note("1b")),
                    Mix.of("a", 1, note("2a")).and("b", 1, note("2b")))))
        .tryOnce(line -> {});

    assertThat(ran).containsExactly("1a", "2a", "1b", "2b");
  }

  @Test
  void aMixInATearDownRunsEachBranch() {
    plan(() -> note("run"))
        .teardown(Mix.of("a", 99, note("a")).and("b", 1, note("b")))
        .tryOnce(line -> {});

    assertThat(ran).containsExactly("run", "a", "b");
  }
}
