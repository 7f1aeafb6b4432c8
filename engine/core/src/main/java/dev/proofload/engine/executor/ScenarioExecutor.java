package dev.proofload.engine.executor;

import dev.proofload.Load;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.RunningScenario;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Event;
import java.util.concurrent.atomic.AtomicInteger;

/** The users of one scenario, and the loop that gives them work. */
public abstract sealed class ScenarioExecutor extends RunningScenario
    permits ClosedModelExecutor, ArrivalRateExecutor {
  final PhaseUsers users;
  private final AtomicInteger activeUsers = new AtomicInteger();

  ScenarioExecutor(RunningPhase phase, PhaseUsers users, int index) {
    super(phase, index);
    this.users = users;
  }

  /** How many users, over all shares, are started before any load is sent. */
  public int initialUsers() {
    return PhaseUsers.initialUsers(part.load());
  }

  /** Starts this share's part of those users. Their ids count from {@code firstId}. */
  public abstract void startUsers(int firstId, StartBarrier barrier);

  /** Starts nothing more, and counts what was due and never started. */
  public abstract void countMissed(long now);

  /** Switches to another load from now on. */
  public final void changeLoad(Load load) {
    setProfile(new LoadProfile(load));
    onLoadChanged(load);
    phase.threads.wakeAll();
  }

  abstract void onLoadChanged(Load load);

  /** Whether the load can be over before its time, because its users have done their iterations. */
  public boolean endsByIterations() {
    return part.load() instanceof Load.Users closed && closed.iterations() > 0;
  }

  final int nextLateUserId() {
    return users.nextLateUserId(phase.plan, phase.share);
  }

  /** Starts a thread that the load waits for. */
  final void launch(Thread thread) {
    phase.threads.add(thread);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      phase.threads.done();
      ErrorClassifier.resourceShortage(e)
          .ifPresent(sentence -> phase.earlyEnd.stop(Event.fault(sentence)));
    }
  }

  final void userStarted() {
    activeUsers.incrementAndGet();
  }

  final void userFinished() {
    if (activeUsers.decrementAndGet() == 0 && hasOtherScenarios && endsByIterations()) {
      addFact(Event.FINISHED, "" + phase.times.now() / 1e9);
    }
  }
}
