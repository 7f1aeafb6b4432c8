package dev.proofload.engine.executor;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Failure;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.user.IterationCut;
import dev.proofload.engine.user.UserContext;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.UserStatus;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One user's thread and its life cycle: start, iterations, stop. */
public final class VirtualUser {
  /** A user who never waits lets the others on its carrier run after this long. */
  private static final long TIME_SLICE_NANOS = 200_000;

  private enum State {
    STARTING,
    WAITING,
    RUNNING,
    STOPPING,
    DONE
  }

  public final int id;
  private final ScenarioExecutor executor;
  private final RunningPhase phase;
  private final StepTracker tracker;
  private final UserContext context;
  private final Thread thread;
  private @Nullable Scenario scenario;
  private volatile State state = State.STARTING;
  private volatile long activeUntil = Long.MIN_VALUE;
  private volatile long firstActive = NEVER;
  private volatile boolean wasCut;
  private long sliceStart;
  private long startNanos;

  // Other threads read these only to show them, so a stale value does no harm.
  private long iterationsDone;
  private long busyNanos;

  private VirtualUser(ScenarioExecutor executor, int id, Function<VirtualUser, UserLoop> prepare) {
    this.id = id;
    this.executor = executor;
    phase = executor.phase;
    Shard shard = phase.shards.get(id / phase.share.count() % phase.shards.size());
    tracker = new StepTracker(executor, shard);
    thread = shard.newThread(phase.plan.threads(), () -> root(prepare));
    thread.setName("user-" + id);
    context = new UserContext(id, phase, shard, tracker, thread);
  }

  static void launch(ScenarioExecutor executor, int id, Function<VirtualUser, UserLoop> prepare) {
    VirtualUser user = new VirtualUser(executor, id, prepare);
    executor.userStarted();
    executor.users.all.add(user);
    executor.launch(user.thread);
  }

  /** Makes the scenario and starts it. Returns what went wrong, if anything did. */
  Optional<Throwable> start() {
    state = State.STARTING;
    context.secrets.clear(); // Those of an earlier start that failed.
    long began = phase.machine.now();
    try {
      Scenario made = executor.newScenario();
      made.start(context);
      scenario = made;
      executor.declareSteps(made, context);
      startNanos = phase.machine.now() - began;
      return Optional.empty();
    } catch (IterationCut e) {
      throw e;
    } catch (Throwable failure) {
      context.steps.checkGeneratorFailure(failure, context);
      context.resources.closeAll();
      return Optional.of(failure);
    } finally {
      state = State.WAITING;
    }
  }

  /** How long its successful start took. For its own thread. */
  long startNanos() {
    return startNanos;
  }

  /** Accounts for a start that failed under load, as a failed iteration if one was assigned. */
  void recordFailedStart(Throwable failure, boolean assigned, long began) {
    phase.events.add("start", () -> Event.note(startFailureMessage(failure)));
    if (assigned && tracker.beginIteration(phase.times.machineTime(began))) {
      fail(failure, phase.machine.now());
    }
  }

  void assign(long due, long queued) {
    tracker.assign(due, queued);
  }

  /** Runs one iteration, from {@code now} in the phase's time. */
  void runIteration(long now) {
    long began = phase.times.machineTime(now);
    if (scenario == null || !tracker.beginIteration(began)) {
      throw new IterationCut();
    }
    context.beginIteration(iterationsDone);
    state = State.RUNNING;
    long ended;
    try {
      scenario.run(context);
      ended = phase.machine.now();
      tracker.endIteration(Status.OK, null, ended);
    } catch (IterationCut e) {
      context.parker.throwIfStopped();
      // A feed ran out. The user stays, or the arrivals that wait for it would count as missed.
      tracker.discardIteration();
      state = State.WAITING;
      return;
    } catch (Throwable failure) {
      ended = phase.machine.now();
      fail(failure, ended);
    }
    state = State.WAITING;
    iterationsDone++;
    busyNanos += ended - began;
  }

  /** Thinks between iterations. */
  void think(Think think) {
    if (think.most().isPositive()) {
      idleUntil(phase.times.now() + think.draw(context.random()).toNanos(), () -> false);
    }
  }

  /** Waits until a time of the phase, or until the load ends, unless something else comes first. */
  void idleUntil(long time, BooleanSupplier unless) {
    for (long until = Math.min(time, executor.loadEnd());
        phase.times.now() < until && !unless.getAsBoolean();
        until = Math.min(time, executor.loadEnd())) {
      context.parker.idle(phase.times.machineTime(until));
    }
  }

  void idleUntil(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      context.parker.idle(NEVER);
    }
  }

  public void wake() {
    LockSupport.unpark(thread);
  }

  /** Yields if this user has used up its time slice, and returns whether it did. */
  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted.
  boolean yieldIfDue(long now) {
    if (context.parker.takeParkedFlag() || !thread.isVirtual()) {
      sliceStart = now;
    } else if (now - sliceStart > TIME_SLICE_NANOS) {
      Thread.yield();
      sliceStart = phase.times.now();
      return true;
    }
    return false;
  }

  void markActive(boolean on) {
    if (on != (activeUntil == NEVER)) {
      long now = phase.times.now();
      activeUntil = on ? NEVER : now;
      firstActive = Math.min(firstActive, now);
    }
  }

  public boolean activeBetween(long from, long until) {
    return activeUntil > from && firstActive < until;
  }

  boolean starting() {
    return state == State.STARTING;
  }

  /** Whether it has not yet finished its part of the load. */
  public boolean inLoad() {
    return state.compareTo(State.STOPPING) < 0 && thread.isAlive();
  }

  public boolean stopping() {
    return state == State.STOPPING;
  }

  public boolean hasUnfinishedAsync() {
    return tracker.hasUnfinishedAsync();
  }

  public boolean thinksBeyond(long machineTime) {
    return tracker.thinkingUntil() > machineTime;
  }

  /** Counts what this user has not finished. {@code cause} is the sample of such errors. */
  public void cut(long machineTime, Failure cause) {
    wasCut = state == State.RUNNING;
    // The cause holds no secret, and the ticker's thread must not read the user's secrets.
    tracker.cut(machineTime, step -> phase.errors.of(step, cause, id, none -> {}));
  }

  /** Unwinds a user who has been cut, unless it is already stopping. */
  public synchronized void unwind() {
    if (state.compareTo(State.STOPPING) < 0) {
      context.parker.cut();
    }
  }

  /** Closes what a stuck user has open, which may be what it is stuck on. */
  public void closeResources() {
    context.resources.closeAll();
  }

  /** As in {@code , in 'pay' at Checkout.java:12}; empty if nothing is known. */
  public String location() {
    String place =
        tracker.step().map(step -> " in '" + step + "'").orElse("")
            + phase.stackLocator.of(thread.getStackTrace()).map(line -> " at " + line).orElse("");
    return place.isEmpty() ? "" : "," + place;
  }

  String startFailureMessage(Throwable failure) {
    return "User %s could not start: %s".formatted(id, describe(failure));
  }

  private String describe(Throwable failure) {
    return phase.errors.describe(failure, context);
  }

  public UserStatus status() {
    String doing = wasCut ? "cut" : state.name().toLowerCase(Locale.ROOT);
    if (state == State.RUNNING && !wasCut) {
      doing =
          thinksBeyond(Long.MIN_VALUE)
              ? "thinking"
              : doing + tracker.step().map(step -> " " + step).orElse("");
    }
    return new UserStatus(
        id, executor.name(), doing, iterationsDone, busyNanos / 1e9, context.steps.lastError());
  }

  private void fail(Throwable failure, long now) {
    ErrorCount error = context.steps.errorOf(executor.name(), failure, true);
    tracker.endIteration(context.steps.statusOf(failure), error, now);
  }

  /**
   * A parked virtual thread keeps its frames in arrays, and a frame that is never returned to holds
   * on to the whole array in which it was first parked. So the lowest frames are parked at once, in
   * a small one. They stay there only if one is interpreted, so the launcher keeps this method from
   * the JIT. That saves 5 KB for each user.
   */
  private void root(Function<VirtualUser, UserLoop> prepare) {
    runLifecycle(prepare);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void runLifecycle(Function<VirtualUser, UserLoop> prepare) {
    try {
      Thread.yield();
      UserLoop userLoop = prepare.apply(this);
      while (userLoop.iterateOrWait()) {}
      awaitAsyncSteps();
    } catch (IterationCut e) {
      tracker.discardIteration();
    } catch (RuntimeException | Error e) {
      phase.earlyEnd.stop(
          Event.fault(
              ErrorClassifier.resourceShortage(e).orElse("The engine failed: " + describe(e))));
    } finally {
      markActive(false);
      synchronized (this) {
        state = State.STOPPING;
        context.parker.reset();
      }
      executor.userFinished();
      phase.threads.done();
      stop();
      state = State.DONE;
    }
  }

  /** Keeps the user in the load, and its connections open, until they end or it is cut. */
  private void awaitAsyncSteps() {
    markActive(false);
    tracker.whenAsyncFinished(this::wake);
    idleUntil(() -> !hasUnfinishedAsync());
  }

  private void stop() {
    try {
      if (scenario != null) {
        idleUntil(() -> !phase.probeStillCounting);
        context.beginStop();
        scenario.stop(context);
      }
    } catch (Throwable failure) {
      phase.events.add(
          "stop", () -> Event.note("User %s could not stop: %s".formatted(id, describe(failure))));
    } finally {
      context.resources.closeAll();
      scenario = null;
    }
  }
}
