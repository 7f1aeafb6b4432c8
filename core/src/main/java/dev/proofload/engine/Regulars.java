package dev.proofload.engine;

import dev.proofload.Load;
import dev.proofload.figures.Event;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The closed loop: each user repeats its scenario, flat out or at a pace. */
final class Regulars extends Crew {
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

  private void startLate(Worker worker, int place) {
    worker
        .start()
        .ifPresentOrElse(
            failure -> phase.tell("start", () -> Event.fault(worker.couldNotStart(failure))),
            () -> work(place, phase.term.now()).accept(worker));
  }

  private Consumer<Worker> work(int place, long from) {
    if (load.pace().isZero()) {
      return worker -> repeat(worker, place);
    }
    Backlog backlog = new Backlog(this, new PaceSchedule(timeline, load, place, from));
    backlogs.add(backlog);
    return worker -> pace(worker, place, backlog);
  }

  private void repeat(Worker worker, int place) {
    Duty duty = new Duty(worker, place);
    long left = endsByIterations() ? load.iterations() : Long.MAX_VALUE;
    for (long now = phase.term.now(); left > 0 && now < loadEnd(); now = phase.term.now()) {
      if (duty.holds(now) && !worker.giveWay(now)) {
        worker.iterate(now);
        left -= timeline.measured(now);
        if (left > 0) {
          worker.rest(load.think());
        }
      }
    }
  }

  private void pace(Worker worker, int place, Backlog backlog) {
    Duty duty = new Duty(worker, place);
    long free = Long.MIN_VALUE;
    for (long now = phase.term.now(); backlog.open(now); now = phase.term.now()) {
      if (backlog.take(worker, now, free)) {
        worker.onDuty(true);
        worker.iterate(now);
        free = phase.term.now();
        worker.giveWay(free);
      } else if (duty.holds(now)) {
        long due = backlog.due();
        worker.idleUntil(Math.min(due, duty.until), () -> backlog.due() != due);
      }
    }
  }

  /** Whether the load has room for one user. */
  private final class Duty {
    private final Worker worker;
    private final int place;
    private Timeline known = timeline;
    private long until = Long.MIN_VALUE;

    Duty(Worker worker, int place) {
      this.worker = worker;
      this.place = place;
    }

    /** If it may not, this waits until that could have changed. */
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
