package dev.proofload.engine;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Threads;
import dev.proofload.distributed.LoadShare;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.spi.Loop;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the real engine on virtual time. Every thread takes turns on the caller's, and time jumps to
 * the next alarm when none can run, so hours pass in moments and every figure is exact.
 */
public final class Simulation implements Machine {
  private record Alarm(long at, long serial, Thread thread, AtomicBoolean off) {}

  private final Deque<Runnable> runnable = new ArrayDeque<>();
  private final Thread.Builder threads = virtualThreadsOn(runnable::add);
  private final PriorityQueue<Alarm> alarms =
      new PriorityQueue<>(Comparator.comparingLong(Alarm::at).thenComparingLong(Alarm::serial));
  private final List<HistoryEntry> history = new ArrayList<>();
  private long now = 1_000_000_000_000L;
  private long serial;
  private long stalled;
  private long origin = -1;
  private double cpuShare;
  private Run run;

  public Result run(Plan plan) {
    return run(plan, LoadShare.WHOLE);
  }

  public Result run(Plan plan, LoadShare share) {
    return execute(new Run(plan, share, this, null));
  }

  Result run(Plan plan, NodeTransport transport) {
    return execute(new Run(plan, LoadShare.WHOLE, this, null).on(transport));
  }

  private Result execute(Run given) {
    run = given;
    CompletableFuture<Result> result = new CompletableFuture<>();
    start(
        "caller",
        () -> {
          try {
            result.complete(run.execute(history::add));
          } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        });
    while (!result.isDone()) {
      advance();
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Lets the threads that outlive a run end, since the JVM keeps a parked one for ever. */
  void drain() {
    long until = now + Duration.ofMinutes(1).toNanos();
    while (!runnable.isEmpty() || (!alarms.isEmpty() && alarms.element().at() < until)) {
      advance();
    }
  }

  private void advance() {
    Runnable next = runnable.poll();
    if (next != null) {
      next.run();
    } else if (!alarms.element().off().get()) {
      now = Math.max(now, alarms.element().at());
      LockSupport.unpark(alarms.remove().thread());
    } else {
      alarms.remove();
    }
  }

  /** Stands for a server that takes this long. */
  public void sleep(Duration time) throws InterruptedException {
    for (long until = now + time.toNanos(); now < until; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      parkUntil(until);
    }
  }

  /** Waits while another user's code holds up the loop. */
  public void stall(Duration time) throws InterruptedException {
    sleep(time);
    stalled += time.toNanos();
  }

  /** Lets time pass with every thread standing still, as under SIGSTOP. */
  public void freeze(Duration time) {
    now += time.toNanos();
  }

  /** The time since this was first called, which a scenario does in its first iteration. */
  public Duration elapsed() {
    origin = origin < 0 ? now : origin;
    return Duration.ofNanos(now - origin);
  }

  /** Does something on another thread, this long after the run is started. */
  public Simulation after(Duration time, Runnable action) {
    long at = now + time.toNanos();
    start(
        "after",
        () -> {
          parkUntil(at);
          action.run();
        });
    return this;
  }

  public Simulation usingCpu(double share) {
    cpuShare = share;
    return this;
  }

  public Run current() {
    return run;
  }

  public List<HistoryEntry> history() {
    return history;
  }

  public List<Interval> intervals() {
    return history.stream().filter(Interval.class::isInstance).map(Interval.class::cast).toList();
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void parkUntil(long deadline) {
    Alarm alarm = new Alarm(deadline, serial++, Thread.currentThread(), new AtomicBoolean());
    alarms.add(alarm);
    LockSupport.park();
    alarm.off().set(true);
  }

  @Override
  public Thread newThread(Threads kind, Runnable task) {
    return threads.unstarted(task);
  }

  private static Thread.Builder virtualThreadsOn(Executor scheduler) {
    try {
      Constructor<?> builder =
          Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
              .getDeclaredConstructor(Executor.class);
      builder.setAccessible(true);
      return (Thread.Builder) builder.newInstance(scheduler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a virtual thread on a scheduler", e);
    }
  }

  @Override
  public Loop openLoop() {
    return new Loop() {
      @Override
      public Thread newThread(Runnable task) {
        return Simulation.this.newThread(Threads.LOOP, task);
      }

      @Override
      public void parkUntil(long deadline) {
        Simulation.this.parkUntil(deadline);
      }

      @Override
      public long stalledNanos() {
        return stalled;
      }
    };
  }

  @Override
  public int processors() {
    return 2;
  }

  @Override
  public long cpuNanos() {
    return (long) (now * cpuShare * processors());
  }
}
