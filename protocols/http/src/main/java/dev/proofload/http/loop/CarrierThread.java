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
final class CarrierThread {
  /** The loop goes ahead of waiting users after this long, so that replies are timed promptly. */
  private static final long POLL_INTERVAL_NANOS = 1_000_000;

  /** Watchdog calls that a turn may span. The loop's own turn is long when I/O is plentiful. */
  private static final int MAX_USER_CHECKS = 1;

  private static final int MAX_LOOP_CHECKS = 20;

  /** Runs the virtual threads that outlive their carrier, such as a library's own. */
  private static final Executor FALLBACK_EXECUTOR =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  /** Schedules one user's thread, and any virtual threads that it starts. */
  private final class UserScheduler implements Executor {
    @Nullable Thread user;

    @Override
    public void execute(Runnable task) {
      userSlices.add(new TimeSlice(task, user));
      wake();
    }
  }

  private static final class TimeSlice {
    final Runnable task;
    final @Nullable Thread user;
    long began;

    TimeSlice(Runnable task, @Nullable Thread user) {
      this.task = task;
      this.user = user;
    }
  }

  private final Queue<TimeSlice> userSlices = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable TimeSlice> loopSlice = new AtomicReference<>();
  private final AtomicReference<@Nullable TimeSlice> running = new AtomicReference<>();
  private final AtomicLong stalled = new AtomicLong();
  private final Runnable wakeLoop;
  private volatile @Nullable Thread parked;
  private volatile boolean closed;

  // Only the watchdog uses these.
  private @Nullable TimeSlice lastSeen;
  private int checksSinceChange;

  /** Starts a carrier that calls {@code wakeLoop} when a user needs it back from blocked I/O. */
  static CarrierThread start(Runnable wakeLoop) {
    CarrierThread carrier = new CarrierThread(wakeLoop);
    carrier.startThread();
    return carrier;
  }

  private CarrierThread(Runnable wakeLoop) {
    this.wakeLoop = wakeLoop;
  }

  Thread newLoopThread(Runnable body) {
    return CustomSchedulers.newThread(
        task -> {
          // The slot is taken only if the loop has started a virtual thread of its own.
          if (!loopSlice.compareAndSet(null, new TimeSlice(task, null))) {
            FALLBACK_EXECUTOR.execute(task);
          }
          wake();
        },
        body);
  }

  Thread newUserThread(Runnable body) {
    UserScheduler scheduler = new UserScheduler();
    Thread user = CustomSchedulers.newThread(scheduler, body);
    scheduler.user = user;
    return user;
  }

  boolean usersWaiting() {
    return !userSlices.isEmpty();
  }

  long stalledNanos() {
    return stalled.get();
  }

  Optional<Thread> unstick() {
    TimeSlice slice = running.get();
    boolean othersWait = loopSlice.get() != null || usersWaiting();
    checksSinceChange =
        slice != null && slice == lastSeen && othersWait ? checksSinceChange + 1 : 0;
    lastSeen = slice;
    if (slice == null
        || checksSinceChange < (slice.user == null ? MAX_LOOP_CHECKS : MAX_USER_CHECKS)
        || !running.compareAndSet(slice, null)) {
      return Optional.empty();
    }
    recordStall(slice, System.nanoTime());
    startThread();
    return Optional.ofNullable(slice.user);
  }

  void close() {
    closed = true;
    wake();
  }

  private void startThread() {
    Thread.ofPlatform().daemon().name("proofload-carrier").start(this::runSlices);
  }

  private void wake() {
    if (closed) {
      for (TimeSlice slice = next(true); slice != null; slice = next(true)) {
        FALLBACK_EXECUTOR.execute(slice.task);
      }
    }
    LockSupport.unpark(parked);
    wakeLoop.run();
  }

  private void runSlices() {
    long now = System.nanoTime();
    long polled = now - POLL_INTERVAL_NANOS;
    while (!closed) {
      TimeSlice slice = next(now - polled >= POLL_INTERVAL_NANOS);
      if (slice == null) {
        park();
        now = System.nanoTime();
        continue;
      }
      slice.began = now;
      running.setRelease(slice);
      slice.task.run();
      if (!running.compareAndSet(slice, null)) {
        return; // The watchdog gave up on this turn and started another carrier.
      }
      now = System.nanoTime();
      recordStall(slice, now);
      if (slice.user == null) {
        polled = now;
      }
    }
  }

  private @Nullable TimeSlice next(boolean loopFirst) {
    TimeSlice slice = loopFirst ? loopSlice.getAndSet(null) : userSlices.poll();
    if (slice != null) {
      return slice;
    }
    return loopFirst ? userSlices.poll() : loopSlice.getAndSet(null);
  }

  private void recordStall(TimeSlice slice, long now) {
    if (slice.user != null && now - slice.began > POLL_INTERVAL_NANOS) {
      stalled.addAndGet(now - slice.began);
    }
  }

  private void park() {
    parked = Thread.currentThread();
    if (loopSlice.get() == null && !usersWaiting() && !closed) {
      LockSupport.park();
    }
    parked = null;
  }
}
