package dev.proofload.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.TableResult;
import dev.proofload.User;
import dev.proofload.demo.Fab.Routing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FabTest {
  /** Calls the fab without a socket, which makes a million moves quick. */
  private record Direct(FabState floor) implements Mes {
    @Override
    public Wafer create(User user) {
      return floor.create();
    }

    @Override
    public Wafer dispatch(User user, Wafer wafer) {
      return floor
          .move(wafer.id(), "dispatch", floor.machines(wafer.id()).getFirst())
          .orElseThrow();
    }

    @Override
    public Wafer post(User user, Wafer wafer, String action) {
      return floor.move(wafer.id(), action, "").orElseThrow();
    }
  }

  private static Result run(Mes mes, int wafers) {
    Result result =
        new Wafers(mes, Duration.ZERO).plan(Load.iterations(2, wafers / 2)).seed(1).run();
    result.assertPassed();
    return result;
  }

  @Test
  void overTwentyThousandWafersTheServersCountsAgreeWithTheChances() {
    try (Fab fab = Fab.start(0, Routing.DEFAULT)) {
      TableResult table = run(new Direct(fab.fabState), 20_000).tables().getFirst();
      Fab.Counts counts = fab.counts();
      assertThat(counts.terminated()).isEqualTo(counts.created()).isEqualTo(20_000);
      assertThat(counts.illegal()).isZero();
      // Three standard errors each.
      assertThat(counts.aborted()).isCloseTo(0.03, within(0.0036));
      assertThat(counts.skipped()).isCloseTo(0.9, within(0.0064));
      assertThat(counts.sentBack()).isCloseTo(0.007, within(0.0018));
      assertThat(table.ended()).isEqualTo(20_000);
      assertThat(table.rows().get(0).observedChance()).isEqualTo(counts.aborted());
      assertThat(table.rows().get(1).observedChance()).isEqualTo(counts.skipped());
      assertThat(counts.moves().get("Step5 dispatch"))
          .isEqualTo(20_000 + counts.defective().get("Step9"));
    }
  }

  @Test
  void anotherRoutingNeedsNoChangeToTheTable() {
    try (Fab fab = Fab.start(0, new Routing(List.of(3, 12, 9, 1, 4, 2, 10), 12))) {
      TableResult table = run(new Direct(fab.fabState), 1000).tables().getFirst();
      assertThat(fab.counts().terminated()).isEqualTo(1000);
      assertThat(fab.counts().illegal()).isZero();
      assertThat(table.transitions())
          .filteredOn(move -> move.to().equals(List.of("SimpleFlow\\Step12", "Queued")))
          .extracting(move -> move.from().getFirst())
          .containsExactlyInAnyOrder("SimpleFlow\\Step3", "SimpleFlow\\Step9");
    }
  }

  @Test
  void overHttpEachRowsCountIsTheServersOwn() {
    try (Fab fab = Fab.start(0, Routing.DEFAULT)) {
      TableResult table = run(new Mes.Remote(fab.url()), 20).tables().getFirst();
      assertThat(fab.counts().terminated()).isEqualTo(20);
      assertThat(table.rows().stream().mapToLong(TableResult.Row::count).sum())
          .isEqualTo(fab.counts().moves().values().stream().mapToLong(n -> n).sum());
    }
  }

  @Test
  void illegalMovesAreRefusedAndCounted() {
    FabState fabState = new FabState(Routing.DEFAULT);
    String id = fabState.create().id();
    for (String action : List.of("track-in", "skip", "terminate", "dispatch")) {
      assertThat(fabState.move(id, action, "Machine2")).isEmpty();
    }
    assertThat(fabState.counts().illegal()).isEqualTo(4);
  }
}
