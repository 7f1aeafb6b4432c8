package dev.proofload.engine.user;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.engine.runtime.Deadlines;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.List;

/** The waits that a scenario can ask for: think time, polling and deadlines. */
final class TimedWaits {
  private TimedWaits() {}

  static void think(UserContext user, RunningPhase phase, StepTracker tracker, Duration time) {
    long until = user.now() + Durations.check("think time", time).toNanos();
    UserParker parker = user.parker;
    if (phase.tracer != null) {
      phase.trace("skipped: think " + Numbers.millis(time.toNanos() / 1e6), user);
    } else {
      user.protocol.untimed(
          until,
          () ->
              parker.await(() -> false, until)
                  || (staysThinking(parker, phase, tracker)
                      && parker.await(() -> false, ProtocolContext.NEVER)));
    }
  }

  /** This close to the cut, the next request would count as an error even if it is healthy. */
  private static boolean staysThinking(UserParker parker, RunningPhase phase, StepTracker tracker) {
    return phase.times.nearCut()
        && parker.isOwner()
        && !parker.underDeadline()
        && tracker.thinkingUntil() != Long.MIN_VALUE;
  }

  /** Polls until {@code done} returns true, or the timeout passes. */
  static <E extends Exception> void poll(
      UserContext user, Duration every, Duration timeout, User.Call<Boolean, E> done) throws E {
    long deadline = user.now() + timeout.toNanos();
    while (!done.call()) {
      user.parker.throwIfStopped();
      if (user.now() >= deadline) {
        throw Failure.timeout("not done after " + Durations.format(timeout));
      }
      user.parker.await(() -> false, Math.min(deadline, user.now() + every.toNanos()));
    }
  }

  /** Runs an action under a deadline that interrupts it and closes what it opened. */
  static <E extends Exception> void within(
      UserContext user, Deadlines deadlines, Duration limit, User.Action<E> action) throws E {
    Failure timeout = Failure.timeout("not finished within " + Durations.format(limit));
    Thread thread = Thread.currentThread();
    long mark = user.resources.mark();
    Deadlines.Deadline deadline =
        deadlines.set(
            user.now() + Durations.check("deadline", limit).toNanos(),
            () -> {
              List<AutoCloseable> opened = user.resources.takeSince(mark);
              user.parker.expire(timeout, thread);
              user.resources.closeAsync(opened);
            });
    boolean inTime;
    user.parker.enterDeadline();
    try {
      action.run();
    } catch (Exception e) {
      if (deadlines.cancel(deadline)) {
        throw e;
      }
    } finally {
      inTime = deadlines.cancel(deadline);
      user.parker.leaveDeadline(timeout);
    }
    if (!inTime) {
      throw timeout;
    }
  }
}
