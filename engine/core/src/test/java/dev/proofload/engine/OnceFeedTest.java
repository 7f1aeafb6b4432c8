package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A feed in the order once, read outside iterations, on one machine (0 nodes) and on several. */
class OnceFeedTest {
  private final Simulation sim = new Simulation();
  private final List<String> used = new ArrayList<>();
  private final Map<Integer, String> lastRows = new HashMap<>();
  private final Map<Integer, String> stopRows = new HashMap<>();
  private final List<String> teardownRows = new ArrayList<>();

  private static String row(User user) {
    return user.feed("rows").get("n");
  }

  private void run(int nodes, int rows, Scenario scenario, Load load) {
    Plan plan =
        Plan.of(() -> scenario, load)
            .feed(
                "rows",
                Feed.of(
                    IntStream.range(0, rows).mapToObj(n -> Map.of("n", "" + n)).toList(),
                    Feed.Order.ONCE))
            .setup(user -> Map.of("taken", "" + used.add(row(user))))
            .teardown(user -> teardownRows.add(row(user)));
    if (nodes == 0) {
      sim.run(plan);
    } else {
      new SimulatedNodes(sim, nodes).run(node -> plan);
    }
  }

  private void useRow(User user) throws InterruptedException {
    used.add(row(user));
    lastRows.put(user.id(), row(user));
    sim.sleep(ofMillis(20));
  }

  @ParameterizedTest
  @CsvSource({"0, 30", "1, 30", "3, 30", "3, 2", "3, 1"})
  void theSetUpsRowIsNotUsedAgainAndTheTearDownRunsWithIt(int nodes, int rows) {
    run(nodes, rows, this::useRow, Load.users(4, ofSeconds(60)));

    assertThat(used).hasSize(rows).doesNotHaveDuplicates();
    assertThat(teardownRows).containsExactly(used.getFirst());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void theTearDownGetsAnUnusedRowWhileThereIsOne(int nodes) {
    run(nodes, 10, this::useRow, Load.iterations(4, 2));

    assertThat(used).hasSize(9).doesNotHaveDuplicates();
    assertThat(teardownRows).hasSize(1).doesNotContainAnyElementsOf(used);
  }

  @ParameterizedTest
  @CsvSource({"0, 30, false", "0, 3, false", "3, 30, false", "3, 3, false", "0, 30, true"})
  void eachUserStopsWithItsLastRowOrElseTheFirst(int nodes, int rows, boolean open) {
    Scenario scenario =
        new Scenario() {
          @Override
          public void run(User user) throws InterruptedException {
            useRow(user);
          }

          @Override
          public void stop(User user) {
            stopRows.put(user.id(), row(user));
          }
        };
    Load load = open ? Load.rate(100, ofSeconds(60)).users(4) : Load.users(4, ofSeconds(60));

    run(nodes, rows, scenario, load);

    assertThat(used).hasSize(rows).doesNotHaveDuplicates();
    assertThat(stopRows)
        .hasSize(4)
        .allSatisfy((user, row) -> assertThat(row).isEqualTo(lastRows.getOrDefault(user, "0")));
  }
}
