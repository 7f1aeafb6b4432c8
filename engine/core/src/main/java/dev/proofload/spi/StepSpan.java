package dev.proofload.spi;

/**
 * A step that is being timed. A protocol ends it with the time at which the reply was whole, so
 * that the user's wake-up and checks stay outside its latency.
 */
public interface StepSpan {
  /** When it began, on {@link ProtocolContext#now}. */
  long start();

  void end(long at);

  /** Records the failure. The caller then throws it, unless the step is asynchronous. */
  void fail(Throwable failure, long at);

  /** Ends it as though it had never begun. */
  void discard();

  /** Adds to a counter in this step's window. */
  void count(String counter, long amount);

  /** Adds to a timer in this step's window: a part of the step, such as connecting. */
  void time(String timer, long nanos);
}
