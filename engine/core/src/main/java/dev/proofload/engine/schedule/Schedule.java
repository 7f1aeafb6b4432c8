package dev.proofload.engine.schedule;

/** A position in a sequence of due times, which is computed and never stored. Not thread-safe. */
public interface Schedule {
  /** When the next iteration is due; never, once there are no more. */
  long due();

  /** Moves on by one, or by what {@link #countBefore} returned. */
  void skip(long count);

  /** How many, from the next on, can be skipped together as due before a time: at least one. */
  long countBefore(long time);

  /** Continues with a load profile that differs from the present one only after {@code now}. */
  void changeProfile(LoadProfile changed, long now);

  /** Whether it has ended for good, whatever its load profile becomes. */
  default boolean exhausted() {
    return false;
  }
}
