package dev.proofload.engine.executor;

import dev.proofload.Load;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.engine.schedule.PaceSchedule;
import dev.proofload.metrics.Event;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** The closed model: each user repeats its scenario, as fast as it can or at a pace. */
public final class ClosedModelExecutor extends ScenarioExecutor {
  private final Queue<Backlog> backlogs = new ConcurrentLinkedQueue<>();
  private volatile Load.Users load;
  private int startedUsers;

  public ClosedModelExecutor(RunningPhase phase, PhaseUsers users, int index, Load.Users load) {
    super(phase, users, index);
    this.load = load;
  }

  @Override
  public void startUsers(int firstId, StartBarrier barrier) {
    while (startedUsers < phase.share.of(initialUsers()) && !phase.times.cancelled()) {
      int userIndex = phase.share.globalIndex(startedUsers++);
      VirtualUser.launch(this, firstId + userIndex, barrier.startThen(loopFor(userIndex, 0)));
    }
  }

  @Override
  void onLoadChanged(Load changed) {
    load = load.stages(changed.stages());
    backlogs.forEach(Backlog::reschedule);
    while (startedUsers < phase.share.of(load.cap())) {
      int userIndex = phase.share.globalIndex(startedUsers++);
      VirtualUser.launch(this, nextLateUserId(), user -> startLate(user, userIndex));
    }
  }

  @Override
  public void countMissed(long now) {
    backlogs.forEach(backlog -> backlog.countMissed(now));
  }

  private UserLoop startLate(VirtualUser user, int userIndex) {
    Optional<Throwable> failure = user.start();
    if (failure.isPresent()) {
      phase.events.add("start", () -> Event.fault(user.startFailureMessage(failure.get())));
      return UserLoop.NONE;
    }
    return loopFor(userIndex, phase.times.now()).apply(user);
  }

  private Function<VirtualUser, UserLoop> loopFor(int userIndex, long from) {
    if (load.pace().isZero()) {
      return user -> new UnpacedLoop(user, userIndex);
    }
    Backlog backlog = new Backlog(this, new PaceSchedule(profile, load, userIndex, from));
    backlogs.add(backlog);
    return user -> new PacedLoop(user, userIndex, backlog);
  }

  private final class UnpacedLoop extends ClosedLoop {
    private long iterationsLeft = endsByIterations() ? load.iterations() : Long.MAX_VALUE;

    UnpacedLoop(VirtualUser user, int userIndex) {
      super(user, userIndex);
    }

    @Override
    public boolean iterateOrWait() {
      long now = phase.times.now();
      if (now >= loadEnd()) {
        return false;
      }
      if (awaitActive(now) && !user.yieldIfDue(now)) {
        user.runIteration(now);
        iterationsLeft -= profile.measured(now);
        if (iterationsLeft > 0) {
          user.think(load.think());
        }
      }
      return iterationsLeft > 0;
    }
  }

  private final class PacedLoop extends ClosedLoop {
    private final Backlog backlog;
    private long freeSince = Long.MIN_VALUE;

    PacedLoop(VirtualUser user, int userIndex, Backlog backlog) {
      super(user, userIndex);
      this.backlog = backlog;
    }

    @Override
    public boolean iterateOrWait() {
      long now = phase.times.now();
      if (!backlog.open(now)) {
        return false;
      }
      if (backlog.take(user, now, freeSince)) {
        user.markActive(true);
        user.runIteration(now);
        freeSince = phase.times.now();
        user.yieldIfDue(freeSince);
      } else if (awaitActive(now)) {
        long due = backlog.due();
        user.idleUntil(Math.min(due, activeUntil), () -> backlog.due() != due);
      }
      return true;
    }
  }

  /** One user's loop. The user is active only while the load's level is above its index. */
  private abstract class ClosedLoop implements UserLoop {
    final VirtualUser user;
    private final int userIndex;
    private LoadProfile knownProfile = profile;
    long activeUntil = Long.MIN_VALUE;

    ClosedLoop(VirtualUser user, int userIndex) {
      this.user = user;
      this.userIndex = userIndex;
    }

    /** Returns whether the user is active. If not, it first waits until that could change. */
    boolean awaitActive(long now) {
      if (now < activeUntil && !loadChanged()) {
        return true;
      }
      knownProfile = profile;
      LoadProfile.ActivePeriod period = knownProfile.activePeriod(userIndex, Math.max(0, now));
      boolean on = period.from() <= now;
      activeUntil = on ? period.until() : Long.MIN_VALUE;
      user.markActive(on);
      user.idleUntil(period.from(), this::loadChanged);
      return on;
    }

    private boolean loadChanged() {
      return !knownProfile.equals(profile);
    }
  }
}
