package dev.proofload.engine;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.List;

/** The two waits with a time limit that a scenario can ask for. */
final class Waits {
  private Waits() {}

  /** Asks until the answer is yes. */
  static <E extends Exception> void poll(
      Handle user, Duration every, Duration timeout, User.Call<Boolean, E> done) throws E {
    long deadline = user.now() + timeout.toNanos();
    while (!done.call()) {
      user.parking.check();
      if (user.now() >= deadline) {
        throw Failure.timeout("not done after " + Durations.format(timeout));
      }
      user.await(() -> false, Math.min(deadline, user.now() + every.toNanos()));
    }
  }

  /** Runs an action under a deadline that interrupts it and closes what it opened. */
  static <E extends Exception> void within(
      Handle user, Deadlines deadlines, Duration limit, User.Action<E> action) throws E {
    Failure timeout = Failure.timeout("not finished within " + Durations.format(limit));
    Thread thread = Thread.currentThread();
    long mark = user.resources.mark();
    Deadlines.Deadline deadline =
        deadlines.set(
            user.now() + Durations.check("deadline", limit).toNanos(),
            () -> {
              List<AutoCloseable> opened = user.resources.takeSince(mark);
              user.parking.expire(timeout, thread);
              user.closeElsewhere(opened);
            });
    boolean inTime;
    user.parking.enterDeadline();
    try {
      action.run();
    } catch (Exception e) {
      if (deadlines.meet(deadline)) {
        throw e;
      }
    } finally {
      inTime = deadlines.meet(deadline);
      user.parking.leaveDeadline(timeout);
    }
    if (!inTime) {
      throw timeout;
    }
  }
}
