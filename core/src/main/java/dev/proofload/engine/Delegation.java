package dev.proofload.engine;

import dev.proofload.Threads;
import dev.proofload.spi.Supervision;
import java.util.concurrent.locks.LockSupport;

/** A deputy's thread and its end. */
final class Delegation implements Supervision.Deputy {
  private final Parking parking;
  private final Stopwatch stopwatch;
  private final Machine machine;
  private final Runnable restore;
  private final Thread thread;
  private volatile boolean done;

  /** {@code restore} puts the user back as it was before. */
  Delegation(
      Machine machine, Parking parking, Stopwatch stopwatch, Runnable work, Runnable restore) {
    this.machine = machine;
    this.parking = parking;
    this.stopwatch = stopwatch;
    this.restore = restore;
    Thread user = Thread.currentThread();
    thread =
        machine.newThread(
            Threads.PLATFORM,
            () -> {
              try {
                work.run();
              } catch (Cut expected) {
                // It was given up, or the run has ended.
              } finally {
                done = true;
                LockSupport.unpark(user);
              }
            });
  }

  Delegation start(String name) {
    thread.setName(name);
    parking.appoint(thread);
    thread.start();
    return this;
  }

  @Override
  public Thread thread() {
    return thread;
  }

  @Override
  public boolean done() {
    return done;
  }

  @Override
  public void close() {
    boolean abandoned = !done;
    parking.dismiss(abandoned);
    if (abandoned) {
      stopwatch.dropSteps(machine.now());
      thread.interrupt();
    }
    restore.run();
  }
}
