package dev.proofload.spi;

import dev.proofload.Plan;
import dev.proofload.User;
import dev.proofload.metrics.Event;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What the engine offers a scenario that supervises others, as in a soak. Times are on {@link
 * ProtocolContext#now}.
 */
public interface Supervision {
  /** A thread that acts for a user. The user can abandon it and go on, even if it never returns. */
  interface Task extends AutoCloseable {
    Thread thread();

    boolean done();

    /**
     * Closes the resources that it opened. If it is not done it is interrupted, its open steps are
     * dropped, and whatever it asks of the user from now on throws.
     */
    @Override
    void close();
  }

  /** The engine's users are of this type. */
  interface Provider {
    Supervision supervision();
  }

  static Supervision of(User user) {
    return ((Provider) user).supervision();
  }

  /**
   * Starts work on a platform thread, in this user's place. Until the task is closed the user may
   * only wait. It is unparked when the work is done.
   *
   * @param view gives the plan whose settings and options the work sees
   */
  Task startTask(String name, UnaryOperator<Plan> view, Runnable work);

  /** Begins what the work sees as a new iteration: it has this number, and new rows of feeds. */
  void beginPass(long number);

  /** Until the next pass, the work is a {@code stop}, which a feed that ran out does not skip. */
  void beginStop();

  /** When the phase's load began. */
  long loadStart();

  /** When the load ends. A stop brings it forward, and unparks the user. */
  long loadEnd();

  /** When whatever still runs is cut. A stop brings it forward too. */
  long cutAt();

  /** The total time for which the whole generator has been paused so far. */
  long pausedNanos();

  /** For how long the user has been in one step, without think time and pauses. */
  long stepAge();

  /** The probes' gauges in the latest interval. */
  Map<String, Double> gauges();

  /** Adds an event to the history. Its text must be masked. */
  void addEvent(Event event);

  /** Text of any number of lines with this user's secrets masked. */
  String masked(String text);
}
