package dev.proofload.soak;

import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.spi.Supervision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user of an ordinary plan, who hangs when one step takes longer than a soak allows. */
final class Watched implements Scenario {
  private final String name;
  private final Scenario scenario;
  private final Warden warden;
  private final Thread thread = Thread.currentThread();
  private volatile @Nullable Supervision engine;
  private boolean stuck;

  Watched(Plan.Part part, Warden warden) {
    this.warden = warden;
    scenario = part.scenario().get();
    name = part.name().isEmpty() ? "scenario" : part.name();
  }

  @Override
  public void start(User user) throws Exception {
    scenario.start(user);
    engine = Supervision.of(user);
    warden.board(user).watched.add(this);
  }

  @Override
  public void run(User user) throws Exception {
    scenario.run(user);
  }

  @Override
  public void stop(User user) throws Exception {
    warden.board(user).watched.remove(this);
    scenario.stop(user);
  }

  /** Keeps a stuck user's stack and interrupts it, once for each time that it gets stuck. */
  void check(Board board) {
    Supervision own = engine;
    long age = own == null ? 0 : own.stepAge();
    boolean was = stuck;
    stuck = age > board.hangAfter();
    if (own != null && stuck && !was) {
      Stacks stacks = Stacks.of(thread);
      board.tell(
          new Fact.Hang(
              name,
              board.time(),
              age / 1e9,
              own.masked(stacks.cause()),
              List.of(),
              own.masked(stacks.text())));
      thread.interrupt();
    }
  }
}
