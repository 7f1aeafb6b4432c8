package dev.proofload.engine;

import dev.proofload.Load;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The closed loop: each user repeats its scenario, flat out or at a pace. */
final class Regulars extends Crew {
  private final Load.Users load;
  private final Queue<Backlog> backlogs = new ConcurrentLinkedQueue<>();

  Regulars(Phase phase, int index, Load.Users load) {
    super(phase, index);
    this.load = load;
  }

  @Override
  int starters() {
    return load.cap();
  }

  @Override
  void hire(int firstId, Barrier barrier) {
    for (int i = 0; i < phase.share.of(starters()) && !phase.term.calledOff(); i++) {
      int place = phase.share.place(i);
      Consumer<Worker> work = worker -> repeat(worker, place);
      if (load.pace().isPositive()) {
        Backlog backlog = new Backlog(this, new PaceSchedule(timeline, load, place));
        backlogs.add(backlog);
        work = worker -> pace(worker, place, backlog);
      }
      Worker.launch(this, firstId + place, barrier.before(work));
    }
  }

  @Override
  void writeOff(long now) {
    backlogs.forEach(backlog -> backlog.writeOff(now));
  }

  private void repeat(Worker worker, int place) {
    long left = endsByIterations() ? load.iterations() : Long.MAX_VALUE;
    long shiftEnd = Long.MIN_VALUE;
    while (left > 0) {
      long now = phase.term.now();
      if (now >= loadEnd()) {
        return;
      } else if (now >= shiftEnd) {
        shiftEnd = awaitShift(worker, place, now);
      } else if (!worker.giveWay(now)) {
        worker.iterate(now);
        left -= now < timeline.warmup() ? 0 : 1;
        if (left > 0) {
          worker.rest(load.think());
        }
      }
    }
  }

  private void pace(Worker worker, int place, Backlog backlog) {
    long free = Long.MIN_VALUE;
    long shiftEnd = Long.MIN_VALUE;
    for (long now = phase.term.now(); backlog.hasMore(now); now = phase.term.now()) {
      if (backlog.take(worker, now, free)) {
        worker.onDuty(true);
        worker.iterate(now);
        free = phase.term.now();
        worker.giveWay(free);
      } else if (now >= shiftEnd) {
        shiftEnd = awaitShift(worker, place, now);
      } else {
        worker.idleUntil(Math.min(backlog.due(), shiftEnd));
      }
    }
  }

  /** Waits until the load has room for this user, and returns when that ends. */
  private long awaitShift(Worker worker, int place, long now) {
    Timeline.Shift shift = timeline.shift(place, Math.max(0, now));
    if (shift.from() > now) {
      worker.onDuty(false);
      worker.idleUntil(shift.from());
    }
    worker.onDuty(shift.from() < loadEnd());
    return shift.until();
  }
}
