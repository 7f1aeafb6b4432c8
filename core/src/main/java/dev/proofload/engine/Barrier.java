package dev.proofload.engine;

import dev.proofload.figures.Event;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Holds back the load until every user has started, and calls it off if one cannot. */
final class Barrier {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** Users get this long to wake before the load begins: a fixed part, and a part for each. */
  private static final long LEAD = 10_000_000;

  private static final long LEAD_PER_USER = 20_000;

  private final Phase phase;
  private final AtomicInteger pending = new AtomicInteger();

  Barrier(Phase phase) {
    this.phase = phase;
  }

  /** A user's life: it starts, waits for the others, and then does its work. */
  Function<Worker, Routine> before(Function<Worker, Routine> work) {
    pending.incrementAndGet();
    return worker -> {
      worker.start().ifPresent(failure -> callOff(worker.couldNotStart(failure)));
      pending.decrementAndGet();
      worker.idleUntil(() -> phase.term.begun() || phase.term.calledOff());
      return phase.term.begun() ? work.apply(worker) : Routine.NONE;
    };
  }

  /**
   * Waits for all users, and says whether they are ready.
   *
   * @param nap waits for a moment
   */
  boolean await(Runnable nap) {
    long deadline = phase.machine.now() + LIMIT.toNanos();
    while (pending.get() > 0 && !phase.term.calledOff()) {
      if (phase.machine.now() >= deadline) {
        phase.workers.stream().filter(Worker::starting).findFirst().ifPresent(this::tooSlow);
      }
      nap.run();
    }
    return !phase.term.calledOff();
  }

  static long lead(int users) {
    return LEAD + LEAD_PER_USER * users;
  }

  void open(long notBefore) {
    phase.term.begin(Math.max(notBefore, phase.machine.now() + lead(phase.workers.size())));
    phase.wakeAll();
  }

  private void tooSlow(Worker worker) {
    int others = pending.get() - 1;
    callOff(
        "User %s%s had not finished starting after %s%s"
            .formatted(
                worker.id,
                others > 0 ? ", like " + Numbers.count(others) + " more," : "",
                Durations.format(LIMIT),
                worker.where()));
  }

  private void callOff(String why) {
    if (!phase.term.calledOff()) {
      phase.stop(Event.fault(why + (why.endsWith(".") ? "" : ".") + " No load was sent."));
    }
  }
}
