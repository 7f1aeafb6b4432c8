package dev.proofload.soak;

import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.spi.Supervision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps an ordinary plan's scenario to detect hangs: steps that take longer than the soak allows.
 */
final class MonitoredScenario implements Scenario {
  private final String name;
  private final Scenario scenario;
  private final SoakMonitor monitor;
  private final Thread thread = Thread.currentThread();
  private volatile @Nullable Supervision supervision;
  private boolean stuck;

  MonitoredScenario(Plan.Part part, SoakMonitor monitor) {
    this.monitor = monitor;
    scenario = part.scenario().get();
    name = part.name().isEmpty() ? "scenario" : part.name();
  }

  @Override
  public void start(User user) throws Exception {
    scenario.start(user);
    supervision = Supervision.of(user);
    monitor.state(user).monitored.add(this);
  }

  @Override
  public void run(User user) throws Exception {
    scenario.run(user);
  }

  @Override
  public void stop(User user) throws Exception {
    monitor.state(user).monitored.remove(this);
    scenario.stop(user);
  }

  /** Records a hung user's stack and interrupts it, once per hang. */
  void checkForHang(SoakState state) {
    Supervision own = supervision;
    long age = own == null ? 0 : own.stepAge();
    boolean was = stuck;
    stuck = age > state.hangAfter();
    if (own != null && stuck && !was) {
      HangDump stacks = HangDump.of(thread);
      state.addFact(
          new Fact.Hang(
              name,
              state.time(),
              age / 1e9,
              own.masked(stacks.cause()),
              List.of(),
              own.masked(stacks.text())));
      thread.interrupt();
    }
  }
}
