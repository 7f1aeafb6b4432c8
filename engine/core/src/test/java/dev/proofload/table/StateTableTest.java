package dev.proofload.table;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.StateTable;
import dev.proofload.TableResult;
import dev.proofload.TableResult.Transition;
import dev.proofload.engine.Simulation;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.store.Json;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class StateTableTest {
  private record Part(int step, String state) {
    String path() {
      return "Flow\\Step" + step;
    }
  }

  private final Simulation sim = new Simulation();

  private static StateTable.Builder<Part> table() {
    return StateTable.of(Part::path, Part::state);
  }

  /** A server that takes this long to put a part into a state. */
  private StateTable.Handler<Part> to(String state, long millis) {
    return (user, part) -> {
      sim.sleep(ofMillis(millis));
      return new Part(part.step(), state);
    };
  }

  private static Plan plan(StateTable<Part> table, Load load) {
    return Plan.of(() -> user -> table.drive(user, new Part(1, "New")), load).seed(1);
  }

  @Test
  void rowsThatShareAStepKeepTheirOwnFiguresAndLifetimeIncludesThinking() {
    StateTable<Part> table =
        table()
            .when("*Step2", "New")
            .then("work", to("Done", 300))
            .when("*", "New")
            .then("work", to("Busy", 10))
            .when("*", "Busy")
            .then(
                "move",
                (user, part) -> {
                  user.think(ofSeconds(5));
                  return to("New", 20).apply(user, new Part(2, ""));
                })
            .when("*", "Scrap")
            .end("scrap")
            .when("Flow\\*", "Done")
            .end("done")
            .build();
    Result result = sim.run(plan(table, Load.iterations(2, 5)));
    TableResult parts = result.tables().getFirst();
    assertThat(parts.name()).isEqualTo("Part");
    assertThat(parts.rows()).extracting(r -> r.count()).containsExactly(10L, 10L, 10L, 0L, 10L);
    assertThat(parts.rows())
        .extracting(row -> row.latencyMs().max())
        .containsExactly(300.0, 10.0, 20.0, 0.0, 0.0);
    assertThat(parts.unused()).extracting(row -> row.name()).containsExactly("scrap");
    assertThat(parts.lifetimeMs().max()).isEqualTo(5330);
    assertThat(result.step("work").count()).isEqualTo(20);
    assertThat(result.total().count()).isEqualTo(30);
    assertThat(parts.transitions())
        .hasSize(5)
        .contains(
            new Transition(List.of(), 0, List.of("Flow\\Step1", "New"), 10),
            new Transition(List.of("Flow\\Step1", "Busy"), 3, List.of("Flow\\Step2", "New"), 10),
            new Transition(List.of("Flow\\Step2", "Done"), 5, List.of(), 10));
  }

  @Test
  void chancesFallThroughAndTheSeedRepeatsThem() {
    StateTable<Part> table =
        table()
            .when("*", "*")
            .chance(0.2)
            .end("a")
            .when("*", "*")
            .chance(0.5)
            .end("b")
            .when("*", "*")
            .end("c")
            .build();
    Plan plan = plan(table, Load.iterations(4, 2500));
    List<TableResult.Row> rows = sim.run(plan).tables().getFirst().rows();
    assertThat(rows.get(0).observedChance()).isCloseTo(0.2, within(0.016));
    assertThat(rows.get(1).observedChance()).isCloseTo(0.5, within(0.023));
    assertThat(rows.get(1).matched()).isEqualTo(10_000 - rows.get(0).count());
    assertThat(rows.get(2).count()).isEqualTo(rows.get(1).matched() - rows.get(1).count());
    assertThat(new Simulation().run(plan).tables().getFirst().rows()).isEqualTo(rows);
  }

  @Test
  void aStateThatNoRowMatchesFailsWithItsHistory() {
    StateTable<Part> table = table().when("*", "New").then("hold", to("Held", 1)).build();
    Result result = sim.run(plan(table, Load.iterations(1, 3)));
    assertThat(result.passed()).isFalse();
    assertThat(result.tables().getFirst().failed()).isEqualTo(3);
    assertThat(result.errors().getFirst().kind()).isEqualTo("no row matches");
    assertThat(result.errors().getFirst().sample())
        .endsWith("History: (Flow\\Step1, New) hold → (Flow\\Step1, Held)");
  }

  @Test
  void anEntityThatLoopsFailsAtTheLimitWithItsLatestMoves() {
    StateTable<Part> table =
        table()
            .when("*", "*")
            .then("next", (user, part) -> new Part(part.step() + 1, "New"))
            .limit(50)
            .build();
    Result result = sim.run(plan(table, Load.iterations(1, 1)));
    assertThat(result.step("next").count()).isEqualTo(50);
    assertThat(result.errors().getFirst().sample())
        .contains("after 50 transitions", "… → (Flow\\Step39, New) next")
        .endsWith("(Flow\\Step50, New) next → (Flow\\Step51, New)");
  }

  @Test
  void aFailedHandlerCountsInItsRowAndStaysOutOfLatency() {
    StateTable<Part> table =
        table()
            .when("*", "*")
            .end(
                "finish",
                (user, part) -> {
                  if (user.iteration() % 2 == 0) {
                    throw new Failure("refused", "no");
                  }
                  return to("Done", 7).apply(user, part);
                })
            .build();
    TableResult parts = sim.run(plan(table, Load.iterations(1, 10))).tables().getFirst();
    assertThat(List.of(parts.started(), parts.ended(), parts.failed()))
        .containsExactly(10L, 5L, 5L);
    assertThat(parts.rows().getFirst().failed()).isEqualTo(5);
    assertThat(parts.rows().getFirst().latencyMs().min()).isEqualTo(7);
  }

  @Test
  void aRowThatTheEndOfTheRunCutsIsAFailureWithItsWait() {
    StateTable<Part> table = table().when("*", "*").end("hang", to("Done", 3_600_000)).build();
    Plan plan = plan(table, Load.users(1, ofSeconds(2))).grace(ofSeconds(1));
    TableResult.Row row = sim.run(plan).tables().getFirst().rows().getFirst();
    assertThat(row.failed()).isEqualTo(1);
    assertThat(row.latencyMs().max()).isCloseTo(3000, within(100.0));
  }

  @Test
  void longLivedEntitiesAreInFlightAndTheHistoryAloneRebuildsTheFigures() {
    StateTable<Part> table =
        table()
            .when("*", "New")
            .then("begin", to("Busy", 1))
            .when("*", "Busy")
            .end(
                "finish",
                (user, part) -> {
                  user.think(ofMinutes(10));
                  return part;
                })
            .build();
    Result result = sim.run(plan(table, Load.rate(1, ofMinutes(20)).warmup(ofSeconds(100))));
    TableResult parts = result.tables().getFirst();
    result.assertPassed();
    assertThat(parts.started()).isEqualTo(1200);
    assertThat(parts.unfinished()).isEqualTo(result.iterations().cut()).isBetween(560L, 600L);
    assertThat(parts.inFlight().peak()).isEqualTo(601);
    assertThat(parts.inFlight().everySeconds()).isEqualTo(8);
    // An arrival at the very end of a second is in flight by then.
    assertThat(parts.inFlight().counts()).startsWith(9L, 17L, 25L);
    assertThat(parts.transitions()).hasSize(3);

    ResultAggregator aggregator = new ResultAggregator();
    for (HistoryEntry entry : sim.history()) {
      aggregator.accept(
          Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(entry), HistoryEntry.class));
    }
    assertThat(aggregator.result().tables()).isEqualTo(result.tables());
  }

  @Test
  void aThousandRowsKeepTheirFiguresThoughEachUserBuildsTheTable() {
    Plan plan =
        Plan.of(
            () -> {
              StateTable.Builder<Part> rows = table();
              for (int step = 1; step < 1000; step++) {
                rows.when("*Step" + step, "*")
                    .then("do " + step, (user, part) -> new Part(part.step() + 1, "New"));
              }
              StateTable<Part> table = rows.when("*", "*").end("done").build();
              return user -> table.drive(user, new Part(1, "New"));
            },
            Load.iterations(2, 1));
    assertThat(sim.run(plan).tables())
        .singleElement()
        .satisfies(parts -> assertThat(parts.rows()).hasSize(1000).allMatch(r -> r.count() == 2));
  }

  @Test
  void endlessDistinctStatesAreCappedAndStillAddUp() {
    StateTable<Part> table =
        table()
            .when("*Step25000", "*")
            .end("done")
            .when("*", "*")
            .then("next", (user, part) -> new Part(part.step() + 1, "hunter2"))
            .limit(30_000)
            .build();
    Plan plan = plan(table, Load.iterations(1, 1)).set("password", "hunter2");
    List<Transition> transitions = sim.run(plan).tables().getFirst().transitions();
    assertThat(transitions).hasSizeBetween(20_000, 20_005);
    assertThat(transitions.stream().mapToLong(Transition::count).sum()).isEqualTo(25_001);
    assertThat(transitions.get(1).to()).containsExactly("Flow\\Step2", "***");
  }

  @Test
  void rowsThatCanNeverMatchAreRefused() {
    assertThatThrownBy(() -> table().when("*", "New").end("a").when("*Step2", "New").end("b"))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("Row 2 ('b' when *Step2, New) can never match: row 1 ('a' when *,");
    assertThatThrownBy(() -> table().when("*", "*").chance(0).end("a"))
        .hasMessageContaining("can never match");
    assertThatThrownBy(() -> table().when("*", "*").chance(3).end("a"))
        .hasMessageContaining("0.03 for 3%");
    assertThatThrownBy(() -> table().when("*").end("a")).hasMessageContaining("has 2 parts");
    assertThatThrownBy(() -> table().build()).hasMessageContaining("no rows");
  }

  @Property(seed = "1", tries = 2000)
  void aPatternMatchesAsItsRegularExpressionDoes(
      @ForAll @Chars({'a', '\\', '*'}) @StringLength(max = 5) String pattern,
      @ForAll @Chars({'a', '\\'}) @StringLength(max = 5) String text) {
    String regex = pattern.replace("\\", "\\\\").replace("*", ".*");
    assertThat(new StateGlob(pattern).matches(text)).isEqualTo(Pattern.matches(regex, text));
  }
}
