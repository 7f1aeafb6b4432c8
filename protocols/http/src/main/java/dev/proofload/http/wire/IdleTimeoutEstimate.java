package dev.proofload.http.wire;

import java.util.concurrent.TimeUnit;

/**
 * What is known of the time after which one server closes idle connections. Times are in
 * nanoseconds, and only the loop may use it.
 *
 * <p>A request that crosses such a close looks just like one that the server dropped. So the first
 * loss is only a reason to suspect a timeout. Later requests avoid connections of that age, which
 * leaves a faulty server no excuse, until a connection proves the suspicion wrong by lasting.
 */
final class IdleTimeoutEstimate {
  /** A connection that was idle for less than this is busy, and no timeout explains its close. */
  static final long MIN_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** A close that crossed the request arrives within a round trip. */
  private static final long MAX_ROUND_TRIP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long NONE = Long.MAX_VALUE;

  private long suspected = NONE;
  private long longestSurvived;

  /** Whether a request may go on a connection that has been idle for so long. */
  boolean allowsReuse(long idle) {
    // One that is still open far beyond the suspected timeout is used, to test the suspicion.
    return idle < suspected - suspected / 10 || idle / 3 >= suspected;
  }

  /** Notes that the server answered on a connection that had been idle for so long. */
  void recordSurvived(long idle) {
    longestSurvived = Math.max(longestSurvived, idle);
    if (ruledOut(suspected)) {
      suspected = NONE;
    }
  }

  /**
   * Notes that a connection closed with no reply, and says whether a timeout explains it.
   *
   * @param idle how long it had been idle before the request
   * @param waited from the request to the close
   */
  boolean explainsClose(long idle, long waited) {
    if (idle < MIN_IDLE_NANOS || waited > MAX_ROUND_TRIP_NANOS || ruledOut(idle)) {
      return false;
    }
    suspected = Math.min(suspected, idle);
    return true;
  }

  /** The margin is for servers that look for idle connections only now and then. */
  private boolean ruledOut(long timeout) {
    return timeout < longestSurvived / 2;
  }
}
