package dev.proofload.engine.executor;

import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.metrics.Event;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Holds back the load until every user has started, and cancels it if one cannot. */
public final class StartBarrier {
  /** Users get this long to wake before the load begins: a fixed part, and a part for each. */
  private static final long LEAD_NANOS = 10_000_000;

  private static final long LEAD_NANOS_PER_USER = 20_000;

  private final RunningPhase phase;
  private final PhaseUsers users;
  private final AtomicInteger pending = new AtomicInteger();

  public StartBarrier(RunningPhase phase, PhaseUsers users) {
    this.phase = phase;
    this.users = users;
  }

  /** Makes a user start, wait for the other users, and then do its work. */
  Function<VirtualUser, UserLoop> startThen(Function<VirtualUser, UserLoop> work) {
    pending.incrementAndGet();
    return user -> {
      user.start().ifPresent(failure -> cancel(user.startFailureMessage(failure)));
      pending.decrementAndGet();
      user.idleUntil(() -> phase.times.begun() || phase.times.cancelled());
      return phase.times.begun() ? work.apply(user) : UserLoop.NONE;
    };
  }

  /**
   * Waits for all users, and returns whether they are ready.
   *
   * @param waitBriefly waits for a moment
   */
  public boolean await(Runnable waitBriefly) {
    long deadline = phase.machine.now() + phase.plan.startTimeout().toNanos();
    while (pending.get() > 0 && !phase.times.cancelled()) {
      if (phase.machine.now() >= deadline) {
        users.all.stream().filter(VirtualUser::starting).findFirst().ifPresent(this::tooSlow);
      }
      waitBriefly.run();
    }
    return !phase.times.cancelled();
  }

  public static long leadNanos(int userCount) {
    return LEAD_NANOS + LEAD_NANOS_PER_USER * userCount;
  }

  public void open(long notBefore) {
    phase.times.begin(Math.max(notBefore, phase.machine.now() + leadNanos(users.all.size())));
    phase.threads.wakeAll();
  }

  private void tooSlow(VirtualUser user) {
    int others = pending.get() - 1;
    cancel(
        "User %s%s had not finished starting after %s%s. If it needs longer, raise --start-timeout."
            .formatted(
                user.id,
                others > 0 ? ", like " + Numbers.count(others) + " more," : "",
                Durations.format(phase.plan.startTimeout()),
                user.location()));
  }

  private void cancel(String why) {
    if (!phase.times.cancelled()) {
      phase.earlyEnd.stop(Event.fault(why + (why.endsWith(".") ? "" : ".") + " No load was sent."));
    }
  }
}
