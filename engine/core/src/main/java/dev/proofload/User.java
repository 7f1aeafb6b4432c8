package dev.proofload;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A virtual user, as its scenario sees it. It belongs to the thread that runs the scenario. */
public interface User {
  /** Code that returns nothing. */
  @FunctionalInterface
  interface Action<E extends Exception> {
    void run() throws E;
  }

  /** Code that returns a value. */
  @FunctionalInterface
  interface Call<T extends @Nullable Object, E extends Exception> {
    T call() throws E;
  }

  /** Counts from 0, and is unique across scenarios and nodes. */
  int id();

  /** How many iterations this user began before the current one, warm-up included. */
  long iteration();

  /** This user's own random numbers: the same seed and id give the same sequence. */
  RandomGenerator random();

  /** A value from {@code --set}, {@link Plan#set} or the set-up. A missing one ends the run. */
  String setting(String name);

  default String setting(String name, String otherwise) {
    return settings().getOrDefault(name, otherwise);
  }

  Map<String, String> settings();

  /** This iteration's row of a feed. Asking again in one iteration gives the same row. */
  Feed.Row feed(String name);

  /** Times an action as a step, which fails if it throws. A step that wraps steps is a group. */
  default <E extends Exception> void step(String name, Action<E> action) throws E {
    call(name, asCall(action));
  }

  /** As {@link #step}, for code that returns a value. */
  <T extends @Nullable Object, E extends Exception> T call(String name, Call<T, E> call) throws E;

  /** Waits for a think time, which is not counted in latency. */
  void think(Duration time);

  /** Waits for a think time drawn uniformly from a range. */
  default void think(Duration least, Duration most) {
    think(new Think(least, most).draw(random()));
  }

  /**
   * Polls until {@code done} is true, as one step whose latency includes the waits. It fails as a
   * timeout when the answer has not come in time.
   */
  <E extends Exception> void until(
      String name, Duration every, Duration timeout, Call<Boolean, E> done) throws E;

  /**
   * A value for all users. The first to ask creates it, once per node and phase, and is not timed.
   */
  default <T, E extends Exception> T shared(String key, Call<T, E> make) throws E {
    return shared(key, Load.FOREVER, make);
  }

  /** As {@link #shared(String, Call)}, made again once its lifetime has passed. */
  default <T, E extends Exception> T shared(String key, Duration lifetime, Call<T, E> make)
      throws E {
    return shared(key, (T value) -> lifetime, make);
  }

  /** As {@link #shared(String, Duration, Call)}, for a value that knows its own lifetime. */
  <T, E extends Exception> T shared(String key, Function<T, Duration> lifetime, Call<T, E> make)
      throws E;

  /**
   * Runs an action under a deadline. When that passes, the user is interrupted, the resources that
   * the action opened are closed, and the action fails as a timeout.
   */
  <E extends Exception> void within(Duration limit, Action<E> action) throws E;

  /**
   * This user's resource for a key. It is opened on first use, which is not timed, and closed when
   * the user stops.
   */
  <T extends AutoCloseable, E extends Exception> T resource(Object key, Call<T, E> open) throws E;

  /** Adds to a counter that rules can read. Adding 0 makes the counter known. */
  void count(String counter, long amount);

  default void count(String counter) {
    count(counter, 1);
  }

  private static <E extends Exception> Call<Boolean, E> asCall(Action<E> action) {
    return () -> {
      action.run();
      return true;
    };
  }
}
