package dev.proofload.engine;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.List;

/** Runs a user's action under a deadline that interrupts it and closes what it opened. */
final class Within {
  private Within() {}

  static <E extends Exception> void run(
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
