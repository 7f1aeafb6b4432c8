package dev.proofload.http.loop;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One platform thread that takes turns between an event loop and its users, all virtual threads. A
 * reply then reaches its user with no hand-off between cores. The loop is a virtual thread too, so
 * that it can wait for a lock that a user holds.
 *
 * <p>When the watchdog replaces the platform thread, the old one finishes its turn beside the new
 * one. So a loop and its users must treat each other as separate threads.
 */
final class Carrier {
  /** The loop goes ahead of waiting users after this long, so that replies are timed promptly. */
  private static final long POLL_EVERY = 1_000_000;

  /** Watchdog calls that a turn may span. The loop's own turn is long when I/O is plentiful. */
  private static final int USER_PATIENCE = 1;

  private static final int LOOP_PATIENCE = 20;

  /** Runs the virtual threads that outlive their carrier, such as a library's own. */
  private static final Executor ORPHANS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  /** Schedules one user's thread, and any virtual threads that it starts. */
  private final class Seat implements Executor {
    @Nullable Thread user;

    @Override
    public void execute(Runnable task) {
      users.add(new Turn(task, user));
      wake();
    }
  }

  private static final class Turn {
    final Runnable task;
    final @Nullable Thread user;
    long began;

    Turn(Runnable task, @Nullable Thread user) {
      this.task = task;
      this.user = user;
    }
  }

  private final Queue<Turn> users = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Turn> loop = new AtomicReference<>();
  private final AtomicReference<@Nullable Turn> running = new AtomicReference<>();
  private final AtomicLong stalled = new AtomicLong();
  private final Runnable wakeLoop;
  private volatile @Nullable Thread parked;
  private volatile boolean closed;

  // The watchdog's own.
  private @Nullable Turn seen;
  private int seenFor;

  /** Starts a carrier that calls {@code wakeLoop} when a user needs it back from blocked I/O. */
  static Carrier start(Runnable wakeLoop) {
    Carrier carrier = new Carrier(wakeLoop);
    carrier.spawn();
    return carrier;
  }

  private Carrier(Runnable wakeLoop) {
    this.wakeLoop = wakeLoop;
  }

  Thread newLoopThread(Runnable body) {
    return Schedulers.newThread(
        task -> {
          // The slot is taken only if the loop has started a virtual thread of its own.
          if (!loop.compareAndSet(null, new Turn(task, null))) {
            ORPHANS.execute(task);
          }
          wake();
        },
        body);
  }

  Thread newUserThread(Runnable body) {
    Seat seat = new Seat();
    Thread user = Schedulers.newThread(seat, body);
    seat.user = user;
    return user;
  }

  boolean usersWaiting() {
    return !users.isEmpty();
  }

  long stalledNanos() {
    return stalled.get();
  }

  Optional<Thread> unstick() {
    Turn turn = running.get();
    boolean othersWait = loop.get() != null || usersWaiting();
    seenFor = turn != null && turn == seen && othersWait ? seenFor + 1 : 0;
    seen = turn;
    if (turn == null
        || seenFor < (turn.user == null ? LOOP_PATIENCE : USER_PATIENCE)
        || !running.compareAndSet(turn, null)) {
      return Optional.empty();
    }
    noteStall(turn, System.nanoTime());
    spawn();
    return Optional.ofNullable(turn.user);
  }

  void close() {
    closed = true;
    wake();
  }

  private void spawn() {
    Thread.ofPlatform().daemon().name("proofload-carrier").start(this::carry);
  }

  private void wake() {
    if (closed) {
      for (Turn turn = next(true); turn != null; turn = next(true)) {
        ORPHANS.execute(turn.task);
      }
    }
    LockSupport.unpark(parked);
    wakeLoop.run();
  }

  private void carry() {
    long now = System.nanoTime();
    long polled = now - POLL_EVERY;
    while (!closed) {
      Turn turn = next(now - polled >= POLL_EVERY);
      if (turn == null) {
        park();
        now = System.nanoTime();
        continue;
      }
      turn.began = now;
      running.setRelease(turn);
      turn.task.run();
      if (!running.compareAndSet(turn, null)) {
        return; // The watchdog gave up on this turn and started another carrier.
      }
      now = System.nanoTime();
      noteStall(turn, now);
      if (turn.user == null) {
        polled = now;
      }
    }
  }

  private @Nullable Turn next(boolean loopFirst) {
    Turn turn = loopFirst ? loop.getAndSet(null) : users.poll();
    if (turn != null) {
      return turn;
    }
    return loopFirst ? users.poll() : loop.getAndSet(null);
  }

  private void noteStall(Turn turn, long now) {
    if (turn.user != null && now - turn.began > POLL_EVERY) {
      stalled.addAndGet(now - turn.began);
    }
  }

  private void park() {
    parked = Thread.currentThread();
    if (loop.get() == null && !usersWaiting() && !closed) {
      LockSupport.park();
    }
    parked = null;
  }
}
