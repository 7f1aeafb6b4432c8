package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Load;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * The open loop: a dispatcher hands arrivals to idle users, and starts more users up to the cap. A
 * user who finishes takes from the backlog itself. The backlog's monitor guards all that changes.
 */
final class Pool extends Crew {
  /** Where a user waits to be called. */
  private final class Seat implements Routine {
    final Worker worker;
    volatile boolean called;
    boolean fresh = true;

    Seat(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean turn() {
      if (!claim(this) && !await(this)) {
        return false;
      }
      fresh = false;
      worker.onDuty(true);
      worker.iterate(phase.term.now());
      worker.rest(load.think());
      worker.onDuty(false);
      worker.giveWay(phase.term.now());
      return true;
    }
  }

  private final Load.Arrivals load;

  private final RateSchedule schedule;
  private final Backlog backlog;
  private final int cap;
  private final Lane lane;
  private final Thread dispatcher;

  // A stack, so that few users and connections stay warm under a light load.
  private final Deque<Seat> idle = new ArrayDeque<>();
  private final Deque<Seat> unstarted = new ArrayDeque<>();

  /** When each start under load began, the oldest first. */
  private final SequencedMap<Worker, Long> underWay = new LinkedHashMap<>();

  /** The first arrival for which nobody has been asked to start. */
  private RateSchedule unprovided;

  private int size;
  private int starting;

  /** The longest start before the load, and how much longer one has taken in this backlog. */
  private long usualStart;

  private long overrun;
  private boolean dormant;
  private volatile boolean dismissed;

  Pool(Phase phase, int index, Load.Arrivals load) {
    super(phase, index);
    this.load = load;

    long seed = new SplittableRandom(phase.plan.seed()).nextLong() + ((long) index << 32);
    schedule = new RateSchedule(timeline, phase.share, load.poisson(), seed);
    unprovided = new RateSchedule(schedule);
    backlog = new Backlog(this, schedule);
    cap = Math.max(1, phase.share.of(load.cap()));
    lane = phase.lanes.get(index % phase.lanes.size());
    dispatcher = lane.newThread(phase.plan.threads(), this::dispatch);
  }

  @Override
  void hire(int firstId, Barrier barrier) {
    size = phase.share.of(starters());
    for (int i = 0; i < size && !phase.term.calledOff(); i++) {
      Worker.launch(
          this,
          firstId + phase.share.place(i),
          barrier.before(worker -> join(worker, worker.startNanos())));
    }
    starting = size;
    dispatcher.setName("proofload-arrivals");
    phase.launch(dispatcher);
  }

  @Override
  void writeOff(long now) {
    backlog.writeOff(now);
    LockSupport.unpark(dispatcher);
  }

  @Override
  void follow(Load steered) {
    synchronized (backlog) {
      backlog.retime();
      unprovided = new RateSchedule(schedule);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted.
  private void dispatch() {
    try {
      while (!phase.term.begun() && !phase.term.calledOff()) {
        LockSupport.park();
      }
      while (phase.term.begun() && backlog.open(phase.term.now())) {
        long now = phase.term.now();
        long next = Math.min(handOut(now), now < loadEnd() ? loadEnd() : phase.term.startBy());
        if (next <= now) {
          Thread.yield();
        } else if (backlog.open(now)) {
          lane.parkUntil(phase.plan.threads(), phase.term.machineTime(next));
        }
      }
    } finally {
      synchronized (backlog) {
        dismissed = true;
        idle.forEach(seat -> seat.worker.wake());
        unstarted.forEach(seat -> seat.worker.wake());
      }
      phase.done();
    }
  }

  /** Finds users for what is due, and returns when there will next be something to do. */
  private long handOut(long now) {
    synchronized (backlog) {
      while (!idle.isEmpty() && backlog.take(idle.element().worker, now, Long.MIN_VALUE)) {
        call(idle.pop());
      }
      if (schedule.due() > now) {
        return schedule.due();
      }
      if (unprovided.index() < schedule.index()) {
        unprovided = new RateSchedule(schedule);
      }
      for (; size < cap && unprovided.due() <= Math.min(now, loadEnd() - 1); unprovided.skip(1)) {
        if (unprovided.index() - schedule.index() >= starting) {
          // One at a time, and then those who can run go first. While it is the generator that is
          // behind, as when it is cold, thousands of new users would only hold it back further.
          grow();
          unprovided.skip(1);
          return now;
        }
      }
      dormant = true;
      return size < cap && unprovided.due() < loadEnd() ? unprovided.due() : NEVER;
    }
  }

  private void grow() {
    size++;
    starting++;
    if (unstarted.isEmpty()) {
      Worker.launch(this, phase.lateId(), this::startLate);
    } else {
      call(unstarted.pop());
    }
  }

  /** A user who cannot start fails one arrival, and tries again when the pool next has to grow. */
  private Routine startLate(Worker worker) {
    Seat seat = new Seat(worker);
    for (long began = phase.term.now(); ; began = phase.term.now()) {
      synchronized (backlog) {
        underWay.put(worker, began);
      }
      Optional<Throwable> failure = worker.start();
      synchronized (backlog) {
        noteOverrun(phase.term.now());
        underWay.remove(worker);
      }
      if (failure.isEmpty()) {
        return join(worker, 0);
      }
      boolean charged;
      synchronized (backlog) {
        size--;
        starting--;
        charged = backlog.take(worker, phase.term.now(), Long.MIN_VALUE);
        unprovided = new RateSchedule(schedule);
        unstarted.push(seat);
        rouse();
      }
      worker.failedToStart(failure.get(), charged, began);
      if (!await(seat)) {
        return Routine.NONE;
      }
    }
  }

  private Routine join(Worker worker, long startNanos) {
    synchronized (backlog) {
      starting--;
      usualStart = Math.max(usualStart, startNanos);
    }
    return new Seat(worker);
  }

  /** Takes from the backlog, or else sits down among the idle. */
  private boolean claim(Seat seat) {
    synchronized (backlog) {
      long now = phase.term.now();
      // Below the cap, an arrival waits only because the generator is still starting a user.
      // But when a start takes longer than it did without load, the rest is down to the target.
      boolean full = size == cap && starting == 0 && !seat.fresh;
      noteOverrun(now);
      long free = full ? now : Math.min(now - overrun, schedule.due()) + overrun;
      if (backlog.take(seat.worker, now, free)) {
        return true;
      }
      overrun = 0;
      idle.push(seat);
      rouse();
      return false;
    }
  }

  private void noteOverrun(long now) {
    if (!underWay.isEmpty()) {
      overrun = Math.max(overrun, now - underWay.firstEntry().getValue() - usualStart);
    }
  }

  private void rouse() {
    if (dormant) {
      dormant = false;
      LockSupport.unpark(dispatcher);
    }
  }

  private static void call(Seat seat) {
    seat.called = true;
    seat.worker.wake();
  }

  /** Returns false if the load has ended. */
  private boolean await(Seat seat) {
    seat.worker.idleUntil(() -> seat.called || dismissed);
    boolean called = seat.called;
    seat.called = false;
    return called;
  }
}
