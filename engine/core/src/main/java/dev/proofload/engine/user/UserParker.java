package dev.proofload.engine.user;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Failure;
import dev.proofload.Threads;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Shard;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one user waits, and what ends a wait early: a cut, or a {@code within} deadline. */
public final class UserParker {
  private final RunningPhase phase;
  private final Shard shard;
  private final Thread owner;
  private volatile boolean cut;
  private volatile @Nullable Failure overdue;
  private volatile @Nullable Thread taskThread;
  private volatile List<Thread> abandoned = List.of();
  private int deadlines;
  private boolean parked;

  UserParker(RunningPhase phase, Shard shard, Thread owner) {
    this.phase = phase;
    this.shard = shard;
    this.owner = owner;
  }

  /** Whether the caller is the user's own thread, and not one that its scenario started. */
  boolean isOwner() {
    Thread caller = Thread.currentThread();
    return caller.equals(owner) || caller.equals(taskThread);
  }

  /** Lets another thread count as the user's own. */
  void attachTask(Thread thread) {
    taskThread = thread;
  }

  /** Ends a supervised task. An abandoned task can do nothing more as this user. */
  void detachTask(boolean abandon) {
    if (abandon) {
      abandoned =
          Stream.concat(abandoned.stream().filter(Thread::isAlive), Stream.ofNullable(taskThread))
              .toList();
    }
    taskThread = null;
  }

  /** As {@link dev.proofload.spi.ProtocolContext#await}. */
  boolean await(BooleanSupplier done, long deadline) {
    while (!done.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw interruption();
      }
      throwIfStopped();
      if (deadline != NEVER && phase.machine.now() >= deadline) {
        return false;
      }
      park(deadline);
    }
    return true;
  }

  /**
   * Parks once between iterations, where an interrupt that a scenario left behind means nothing.
   */
  public void idle(long deadline) {
    Thread.interrupted();
    throwIfStopped();
    park(deadline);
  }

  /** Throws if the user must not go on. */
  public void throwIfStopped() {
    if (cut || (!abandoned.isEmpty() && abandoned.contains(Thread.currentThread()))) {
      throw new IterationCut();
    }
    Failure late = overdue;
    if (late != null) {
      throw late;
    }
  }

  /** What to throw for an interrupt. */
  Failure interruption() {
    throwIfStopped();
    return new Failure("interrupted", "the user's thread was interrupted");
  }

  public boolean takeParkedFlag() {
    boolean answer = parked;
    parked = false;
    return answer;
  }

  public void cut() {
    cut = true;
    owner.interrupt();
  }

  void expire(Failure timeout, Thread thread) {
    overdue = timeout;
    thread.interrupt();
  }

  /** The timeout of the {@code within} that has passed and is still unwinding. */
  Optional<Failure> overdue() {
    return Optional.ofNullable(overdue);
  }

  synchronized void enterDeadline() {
    deadlines++;
  }

  synchronized boolean underDeadline() {
    return deadlines > 0;
  }

  /** Ends the unwinding for this timeout, but not for that of a {@code within} further out. */
  synchronized void leaveDeadline(Failure timeout) {
    deadlines--;
    if (timeout.equals(overdue)) {
      overdue = null;
      Thread.interrupted();
    }
  }

  /** Lets a user who was cut wait again, so that it can stop. */
  public void reset() {
    cut = false;
    overdue = null;
    Thread.interrupted();
  }

  private void park(long deadline) {
    parked = true;
    boolean own = Thread.currentThread().equals(owner);
    shard.parkUntil(own ? phase.plan.threads() : Threads.PLATFORM, deadline);
  }
}
