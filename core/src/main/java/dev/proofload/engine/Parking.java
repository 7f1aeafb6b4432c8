package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Failure;
import dev.proofload.Threads;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one user waits, and what ends a wait early: a cut, or a {@code within} deadline. */
final class Parking {
  private final Phase phase;
  private final Lane lane;
  private final Thread owner;
  private volatile boolean cut;
  private volatile @Nullable Failure overdue;
  private volatile @Nullable Thread deputy;
  private volatile List<Thread> abandoned = List.of();
  private int deadlines;
  private boolean parked;

  Parking(Phase phase, Lane lane, Thread owner) {
    this.phase = phase;
    this.lane = lane;
    this.owner = owner;
  }

  /** Whether the caller is the user's own thread, and not one that its scenario started. */
  boolean isOwner() {
    Thread caller = Thread.currentThread();
    return caller.equals(owner) || caller.equals(deputy);
  }

  /** Lets another thread count as the user's own. */
  void appoint(Thread thread) {
    deputy = thread;
  }

  /** Ends the deputy's term. One that is abandoned can do nothing more as this user. */
  void dismiss(boolean abandon) {
    if (abandon) {
      abandoned =
          Stream.concat(abandoned.stream().filter(Thread::isAlive), Stream.ofNullable(deputy))
              .toList();
    }
    deputy = null;
  }

  /** As {@link Instruments#await}. */
  boolean await(BooleanSupplier done, long deadline) {
    while (!done.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw interruption();
      }
      check();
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
  void idle(long deadline) {
    Thread.interrupted();
    check();
    park(deadline);
  }

  /** Throws if the user must not go on. */
  void check() {
    if (cut || (!abandoned.isEmpty() && abandoned.contains(Thread.currentThread()))) {
      throw new Cut();
    }
    Failure late = overdue;
    if (late != null) {
      throw late;
    }
  }

  /** What to throw for an interrupt. */
  Failure interruption() {
    check();
    return new Failure("interrupted", "the user's thread was interrupted");
  }

  boolean parkedSinceAsked() {
    boolean answer = parked;
    parked = false;
    return answer;
  }

  void cut() {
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
  void reset() {
    cut = false;
    overdue = null;
    Thread.interrupted();
  }

  private void park(long deadline) {
    parked = true;
    boolean own = Thread.currentThread().equals(owner);
    lane.parkUntil(own ? phase.plan.threads() : Threads.PLATFORM, deadline);
  }
}
