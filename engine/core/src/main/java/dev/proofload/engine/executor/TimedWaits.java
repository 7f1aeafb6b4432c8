package dev.proofload.engine.executor;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.engine.runtime.Deadlines;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.List;

/** The two waits with a time limit that a scenario can ask for. */
final class TimedWaits {
  private TimedWaits() {}

  /** Asks until the answer is yes. */
  static <E extends Exception> void poll(
      UserContext user, Duration every, Duration timeout, User.Call<Boolean, E> done) throws E {
    long deadline = user.now() + timeout.toNanos();
    while (!done.call()) {
      user.parker.throwIfStopped();
      if (user.now() >= deadline) {
        throw Failure.timeout("not done after " + Durations.format(timeout));
      }
      user.await(() -> false, Math.min(deadline, user.now() + every.toNanos()));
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
              user.closeAsync(opened);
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
