package dev.proofload.engine;

/** A place in a sequence of due times, which is computed and never stored. Not thread-safe. */
interface Schedule {
  /** When the next iteration is due; never, once there are no more. */
  long due();

  /** Moves on by one, or by what {@link #countBefore} returned. */
  void skip(long count);

  /** How many, from the next on, can be skipped together as due before a time: at least one. */
  long countBefore(long time);
}
