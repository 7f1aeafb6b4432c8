package dev.proofload.engine.executor;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Load;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.ArrivalSchedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * The open model: a dispatcher hands arrivals to idle users, and starts more users up to the cap. A
 * user who finishes takes from the backlog itself. The backlog's monitor guards all that changes.
 */
public final class ArrivalRateExecutor extends ScenarioExecutor {
  /** A user of the pool, which waits until the dispatcher gives it an arrival. */
  private final class PooledUser implements UserLoop {
    final VirtualUser user;
    volatile boolean woken;
    boolean fresh = true;

    PooledUser(VirtualUser user) {
      this.user = user;
    }

    @Override
    public boolean iterateOrWait() {
      if (!takeArrival(this) && !awaitWake(this)) {
        return false;
      }
      fresh = false;
      user.markActive(true);
      user.runIteration(phase.times.now());
      user.think(load.think());
      user.markActive(false);
      user.yieldIfDue(phase.times.now());
      return true;
    }
  }

  private final Load.Arrivals load;

  private final ArrivalSchedule schedule;
  private final Backlog backlog;
  private final int maxUsers;
  private final Shard shard;
  private final Thread dispatcher;

  // A stack, so that few users and connections stay warm under a light load.
  private final Deque<PooledUser> idle = new ArrayDeque<>();
  private final Deque<PooledUser> unstarted = new ArrayDeque<>();

  /** When each start under load began, the oldest first. */
  private final SequencedMap<VirtualUser, Long> startsInProgress = new LinkedHashMap<>();

  /** The first arrival for which no new user has been started. */
  private ArrivalSchedule nextWithoutUser;

  private int size;
  private int starting;

  /** The longest start before the load, and how much longer one has taken in this backlog. */
  private long usualStartNanos;

  private long startOverrunNanos;
  private boolean dispatcherParked;
  private volatile boolean finished;

  public ArrivalRateExecutor(RunningPhase phase, PhaseUsers users, int index, Load.Arrivals load) {
    super(phase, users, index);
    this.load = load;

    long seed = new SplittableRandom(phase.plan.seed()).nextLong() + ((long) index << 32);
    schedule = new ArrivalSchedule(profile, phase.share, load.poisson(), seed);
    nextWithoutUser = new ArrivalSchedule(schedule);
    backlog = new Backlog(this, schedule);
    maxUsers = Math.max(1, phase.share.of(load.cap()));
    shard = phase.shards.get(index % phase.shards.size());
    dispatcher = shard.newThread(phase.plan.threads(), this::dispatchArrivals);
  }

  @Override
  public void startUsers(int firstId, StartBarrier barrier) {
    size = phase.share.of(initialUsers());
    for (int i = 0; i < size && !phase.times.cancelled(); i++) {
      VirtualUser.launch(
          this,
          firstId + phase.share.globalIndex(i),
          barrier.startThen(user -> onUserStarted(user, user.startNanos())));
    }
    starting = size;
    dispatcher.setName("proofload-arrivals");
    launch(dispatcher);
  }

  @Override
  public void countMissed(long now) {
    backlog.countMissed(now);
    LockSupport.unpark(dispatcher);
  }

  @Override
  void onLoadChanged(Load changed) {
    synchronized (backlog) {
      backlog.reschedule();
      nextWithoutUser = new ArrivalSchedule(schedule);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted.
  private void dispatchArrivals() {
    try {
      while (!phase.times.begun() && !phase.times.cancelled()) {
        LockSupport.park();
      }
      while (phase.times.begun() && backlog.open(phase.times.now())) {
        long now = phase.times.now();
        long next =
            Math.min(assignDueArrivals(now), now < loadEnd() ? loadEnd() : phase.times.startBy());
        if (next <= now) {
          Thread.yield();
        } else if (backlog.open(now)) {
          shard.parkUntil(phase.plan.threads(), phase.times.machineTime(next));
        }
      }
    } finally {
      synchronized (backlog) {
        finished = true;
        idle.forEach(pooledUser -> pooledUser.user.wake());
        unstarted.forEach(pooledUser -> pooledUser.user.wake());
      }
      phase.threads.done();
    }
  }

  /** Finds users for what is due, and returns when there will next be something to do. */
  private long assignDueArrivals(long now) {
    synchronized (backlog) {
      while (!idle.isEmpty() && backlog.take(idle.element().user, now, Long.MIN_VALUE)) {
        wakeUser(idle.pop());
      }
      if (schedule.due() > now) {
        return schedule.due();
      }
      if (nextWithoutUser.index() < schedule.index()) {
        nextWithoutUser = new ArrivalSchedule(schedule);
      }
      for (;
          size < maxUsers && nextWithoutUser.due() <= Math.min(now, loadEnd() - 1);
          nextWithoutUser.skip(1)) {
        if (nextWithoutUser.index() - schedule.index() >= starting) {
          // Start one user at a time, and let runnable users go first. While the generator itself
          // is
          // behind, as when it is cold, thousands of new users would only hold it back further.
          addUser();
          nextWithoutUser.skip(1);
          return now;
        }
      }
      dispatcherParked = true;
      return size < maxUsers && nextWithoutUser.due() < loadEnd() ? nextWithoutUser.due() : NEVER;
    }
  }

  private void addUser() {
    size++;
    starting++;
    if (unstarted.isEmpty()) {
      VirtualUser.launch(this, nextLateUserId(), this::startLate);
    } else {
      wakeUser(unstarted.pop());
    }
  }

  /** A user who cannot start fails one arrival, and tries again when the pool next has to grow. */
  private UserLoop startLate(VirtualUser user) {
    PooledUser pooledUser = new PooledUser(user);
    for (long began = phase.times.now(); ; began = phase.times.now()) {
      synchronized (backlog) {
        startsInProgress.put(user, began);
      }
      Optional<Throwable> failure = user.start();
      synchronized (backlog) {
        noteOverrun(phase.times.now());
        startsInProgress.remove(user);
      }
      if (failure.isEmpty()) {
        return onUserStarted(user, 0);
      }
      boolean assigned;
      synchronized (backlog) {
        size--;
        starting--;
        assigned = backlog.take(user, phase.times.now(), Long.MIN_VALUE);
        nextWithoutUser = new ArrivalSchedule(schedule);
        unstarted.push(pooledUser);
        wakeDispatcher();
      }
      user.recordFailedStart(failure.get(), assigned, began);
      if (!awaitWake(pooledUser)) {
        return UserLoop.NONE;
      }
    }
  }

  private UserLoop onUserStarted(VirtualUser user, long startNanos) {
    synchronized (backlog) {
      starting--;
      usualStartNanos = Math.max(usualStartNanos, startNanos);
    }
    return new PooledUser(user);
  }

  /** Takes an arrival from the backlog, or else joins the idle users. */
  private boolean takeArrival(PooledUser pooledUser) {
    synchronized (backlog) {
      long now = phase.times.now();
      // Below the cap, an arrival waits only because the generator is still starting a user.
      // But when a start takes longer than it did without load, the target caused the extra time.
      boolean full = size == maxUsers && starting == 0 && !pooledUser.fresh;
      noteOverrun(now);
      long free =
          full ? now : Math.min(now - startOverrunNanos, schedule.due()) + startOverrunNanos;
      if (backlog.take(pooledUser.user, now, free)) {
        return true;
      }
      startOverrunNanos = 0;
      idle.push(pooledUser);
      wakeDispatcher();
      return false;
    }
  }

  private void noteOverrun(long now) {
    if (!startsInProgress.isEmpty()) {
      startOverrunNanos =
          Math.max(
              startOverrunNanos, now - startsInProgress.firstEntry().getValue() - usualStartNanos);
    }
  }

  private void wakeDispatcher() {
    if (dispatcherParked) {
      dispatcherParked = false;
      LockSupport.unpark(dispatcher);
    }
  }

  private static void wakeUser(PooledUser pooledUser) {
    pooledUser.woken = true;
    pooledUser.user.wake();
  }

  /** Returns false if the load has ended. */
  private boolean awaitWake(PooledUser pooledUser) {
    pooledUser.user.idleUntil(() -> pooledUser.woken || finished);
    boolean called = pooledUser.woken;
    pooledUser.woken = false;
    return called;
  }
}
