package dev.proofload.engine;

import dev.proofload.Load;
import dev.proofload.figures.Event;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** The closed loop: each user repeats its scenario, flat out or at a pace. */
final class Regulars extends Crew {
  final ShortestRuns shortestRuns = new ShortestRuns(this);
  private final Queue<Backlog> backlogs = new ConcurrentLinkedQueue<>();
  private volatile Load.Users load;
  private int hired;

  Regulars(Phase phase, int index, Load.Users load) {
    super(phase, index);
    this.load = load;
  }

  @Override
  void hire(int firstId, Barrier barrier) {
    while (hired < phase.share.of(starters()) && !phase.term.calledOff()) {
      int place = phase.share.place(hired++);
      Worker.launch(this, firstId + place, barrier.before(work(place, 0)));
    }
  }

  @Override
  void follow(Load steered) {
    load = load.stages(steered.stages());
    backlogs.forEach(Backlog::retime);
    while (hired < phase.share.of(load.cap())) {
      int place = phase.share.place(hired++);
      Worker.launch(this, phase.lateId(), worker -> startLate(worker, place));
    }
  }

  @Override
  void writeOff(long now) {
    backlogs.forEach(backlog -> backlog.writeOff(now));
  }

  private Routine startLate(Worker worker, int place) {
    Optional<Throwable> failure = worker.start();
    if (failure.isPresent()) {
      phase.tell("start", () -> Event.fault(worker.couldNotStart(failure.get())));
      return Routine.NONE;
    }
    return work(place, phase.term.now()).apply(worker);
  }

  private Function<Worker, Routine> work(int place, long from) {
    if (load.pace().isZero()) {
      return worker -> new Repeating(worker, place);
    }
    Backlog backlog = new Backlog(this, new PaceSchedule(timeline, load, place, from));
    backlogs.add(backlog);
    return worker -> new Paced(worker, place, backlog);
  }

  private final class Repeating extends Duty {
    private long left = endsByIterations() ? load.iterations() : Long.MAX_VALUE;

    Repeating(Worker worker, int place) {
      super(worker, place);
    }

    @Override
    public boolean turn() {
      long now = phase.term.now();
      if (now >= loadEnd()) {
        return false;
      }
      if (holds(now) && !worker.giveWay(now)) {
        worker.iterate(now);
        left -= timeline.measured(now);
        if (left > 0) {
          worker.rest(load.think());
        }
      }
      return left > 0;
    }
  }

  private final class Paced extends Duty {
    private final Backlog backlog;
    private long free = Long.MIN_VALUE;

    Paced(Worker worker, int place, Backlog backlog) {
      super(worker, place);
      this.backlog = backlog;
    }

    @Override
    public boolean turn() {
      long now = phase.term.now();
      if (!backlog.open(now)) {
        return false;
      }
      if (backlog.take(worker, now, free)) {
        worker.onDuty(true);
        worker.iterate(now);
        free = phase.term.now();
        worker.giveWay(free);
      } else if (holds(now)) {
        long due = backlog.due();
        worker.idleUntil(Math.min(due, until), () -> backlog.due() != due);
      }
      return true;
    }
  }

  /** A routine for one user, who works only while the load has room for it. */
  private abstract class Duty implements Routine {
    final Worker worker;
    private final int place;
    private Timeline known = timeline;
    long until = Long.MIN_VALUE;

    Duty(Worker worker, int place) {
      this.worker = worker;
      this.place = place;
    }

    /** Whether there is room. If not, this waits until that could have changed. */
    boolean holds(long now) {
      if (now < until && !steered()) {
        return true;
      }
      known = timeline;
      Timeline.Shift shift = known.shift(place, Math.max(0, now));
      boolean on = shift.from() <= now;
      until = on ? shift.until() : Long.MIN_VALUE;
      worker.onDuty(on);
      worker.idleUntil(shift.from(), this::steered);
      return on;
    }

    private boolean steered() {
      return !known.equals(timeline);
    }
  }
}
