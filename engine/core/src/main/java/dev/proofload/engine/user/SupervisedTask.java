package dev.proofload.engine.user;

import dev.proofload.Threads;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.spi.Supervision;
import java.util.concurrent.locks.LockSupport;

/** A thread that runs in a user's place, and that the user can abandon. */
final class SupervisedTask implements Supervision.Task {
  private final UserParker parker;
  private final StepTracker tracker;
  private final Machine machine;
  private final Runnable restore;
  private final Thread thread;
  private volatile boolean done;

  /** {@code restore} puts the user back as it was before. */
  SupervisedTask(
      Machine machine, UserParker parker, StepTracker tracker, Runnable work, Runnable restore) {
    this.machine = machine;
    this.parker = parker;
    this.tracker = tracker;
    this.restore = restore;
    Thread user = Thread.currentThread();
    thread =
        machine.newThread(
            Threads.PLATFORM,
            () -> {
              try {
                work.run();
              } catch (IterationCut expected) {
                // It was abandoned, or the run has ended.
              } finally {
                done = true;
                LockSupport.unpark(user);
              }
            });
  }

  SupervisedTask start(String name) {
    thread.setName(name);
    parker.attachTask(thread);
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
    parker.detachTask(abandoned);
    if (abandoned) {
      tracker.dropSteps(machine.now());
      thread.interrupt();
    }
    restore.run();
  }
}
