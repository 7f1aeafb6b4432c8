package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Failure;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outcomes.End;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One user's thread and its life: start, iterations, stop. */
final class Worker {
  /** A user who never waits lets the others on its carrier run after this long. */
  private static final long TURN = 200_000;

  private enum State {
    STARTING,
    WAITING,
    RUNNING,
    STOPPING,
    DONE
  }

  final int id;
  private final Crew crew;
  private final Phase phase;
  private final Stopwatch stopwatch;
  private final Handle handle;
  private final Thread thread;
  private @Nullable Scenario scenario;
  private volatile State state = State.STARTING;
  private volatile long onDutyUntil = Long.MIN_VALUE;
  private volatile long firstOnDuty = NEVER;
  private volatile boolean wasCut;
  private long turnBegan;
  private long startNanos;

  // Other threads read these only to show them, so a stale value does no harm.
  private long finished;
  private long busyNanos;

  private Worker(Crew crew, int id, Function<Worker, Routine> prepare) {
    this.id = id;
    this.crew = crew;
    phase = crew.phase;
    Lane lane = phase.lanes.get(id / phase.share.count() % phase.lanes.size());
    stopwatch = new Stopwatch(crew, lane);
    thread = lane.newThread(phase.plan.threads(), () -> root(prepare));
    thread.setName("user-" + id);
    handle = new Handle(id, phase, lane, stopwatch, thread);
  }

  static void launch(Crew crew, int id, Function<Worker, Routine> prepare) {
    Worker worker = new Worker(crew, id, prepare);
    crew.joined();
    crew.phase.workers.add(worker);
    crew.phase.launch(worker.thread);
  }

  /** Makes the scenario and starts it. Returns what went wrong, if anything did. */
  Optional<Throwable> start() {
    state = State.STARTING;
    handle.secrets.clear(); // Those of an earlier start that failed.
    long began = phase.machine.now();
    try {
      Scenario made = crew.newScenario();
      made.start(handle);
      scenario = made;
      crew.declare(made, handle);
      startNanos = phase.machine.now() - began;
      return Optional.empty();
    } catch (Cut e) {
      throw e;
    } catch (Throwable failure) {
      handle.steps.inspect(failure);
      handle.closeResources();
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
  void failedToStart(Throwable failure, boolean assigned, long began) {
    phase.tell("start", () -> Event.note(couldNotStart(failure)));
    if (assigned && stopwatch.beginIteration(phase.term.machineTime(began))) {
      fail(failure, phase.machine.now());
    }
  }

  void assign(long due, long queued) {
    stopwatch.assign(due, queued);
  }

  /** Runs one iteration, from {@code now} in the phase's time. */
  void iterate(long now) {
    long began = phase.term.machineTime(now);
    if (scenario == null || !stopwatch.beginIteration(began)) {
      throw new Cut();
    }
    handle.beginIteration(finished);
    state = State.RUNNING;
    long ended;
    try {
      scenario.run(handle);
      ended = phase.machine.now();
      stopwatch.endIteration(End.OK, null, ended);
    } catch (Cut e) {
      handle.parking.check();
      // A feed ran out. The user stays, or the arrivals that wait for it would count as missed.
      stopwatch.forget();
      state = State.WAITING;
      return;
    } catch (Throwable failure) {
      ended = phase.machine.now();
      fail(failure, ended);
    }
    state = State.WAITING;
    finished++;
    busyNanos += ended - began;
  }

  /** Thinks between iterations. */
  void rest(Think think) {
    if (think.most().isPositive()) {
      idleUntil(phase.term.now() + think.draw(handle.random()).toNanos(), () -> false);
    }
  }

  /** Waits until a time of the phase, or until the load ends, unless something else comes first. */
  void idleUntil(long time, BooleanSupplier unless) {
    for (long until = Math.min(time, crew.loadEnd());
        phase.term.now() < until && !unless.getAsBoolean();
        until = Math.min(time, crew.loadEnd())) {
      handle.parking.idle(phase.term.machineTime(until));
    }
  }

  void idleUntil(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      handle.parking.idle(NEVER);
    }
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  /** Yields if this user has had a long turn, and says whether it did. */
  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted.
  boolean giveWay(long now) {
    if (handle.parking.parkedSinceAsked() || !thread.isVirtual()) {
      turnBegan = now;
    } else if (now - turnBegan > TURN) {
      Thread.yield();
      turnBegan = phase.term.now();
      return true;
    }
    return false;
  }

  void onDuty(boolean on) {
    if (on != (onDutyUntil == NEVER)) {
      long now = phase.term.now();
      onDutyUntil = on ? NEVER : now;
      firstOnDuty = Math.min(firstOnDuty, now);
    }
  }

  boolean onDutyBetween(long from, long until) {
    return onDutyUntil > from && firstOnDuty < until;
  }

  boolean starting() {
    return state == State.STARTING;
  }

  /** Whether it has yet to come back from the load. */
  boolean atWork() {
    return state.compareTo(State.STOPPING) < 0 && thread.isAlive();
  }

  boolean stopping() {
    return state == State.STOPPING;
  }

  boolean thinksBeyond(long machineTime) {
    return stopwatch.thinkingUntil() > machineTime;
  }

  /** Counts what this user has not finished. {@code cause} is the sample of such errors. */
  void cut(long machineTime, Failure cause) {
    wasCut = state == State.RUNNING;
    // The cause holds no secret, and a user's own must not be read from the clock's thread.
    stopwatch.cut(machineTime, step -> phase.errors.of(step, cause, id, none -> {}));
  }

  /** Unwinds a user who has been cut, unless it is already stopping. */
  synchronized void recall() {
    if (state.compareTo(State.STOPPING) < 0) {
      handle.parking.cut();
    }
  }

  /** Closes what a stuck user has open, which may be what it is stuck on. */
  void abandon() {
    handle.closeResources();
  }

  /** As in {@code , in 'pay' at Checkout.java:12}; empty if nothing is known. */
  String where() {
    String place =
        stopwatch.step().map(step -> " in '" + step + "'").orElse("")
            + phase.whereabouts.of(thread.getStackTrace()).map(line -> " at " + line).orElse("");
    return place.isEmpty() ? "" : "," + place;
  }

  String couldNotStart(Throwable failure) {
    return "User %s could not start: %s".formatted(id, describe(failure));
  }

  private String describe(Throwable failure) {
    return phase.errors.describe(failure, handle);
  }

  UserStatus status() {
    String doing = wasCut ? "cut" : state.name().toLowerCase(Locale.ROOT);
    if (state == State.RUNNING && !wasCut) {
      doing =
          thinksBeyond(Long.MIN_VALUE)
              ? "thinking"
              : doing + stopwatch.step().map(step -> " " + step).orElse("");
    }
    return new UserStatus(
        id, crew.name(), doing, finished, busyNanos / 1e9, handle.steps.lastError());
  }

  private void fail(Throwable failure, long now) {
    ErrorCount error = handle.steps.errorOf(crew.name(), failure, true);
    stopwatch.endIteration(handle.steps.endOf(failure), error, now);
  }

  /**
   * A parked virtual thread keeps its frames in arrays, and a frame that is never returned to holds
   * on to the whole array in which it was first parked. So the lowest frames are parked at once, in
   * a small one. They stay there only if one is interpreted, so the launcher keeps this method from
   * the JIT. That saves 5 KB for each user.
   */
  private void root(Function<Worker, Routine> prepare) {
    live(prepare);
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void live(Function<Worker, Routine> prepare) {
    try {
      Thread.yield();
      Routine routine = prepare.apply(this);
      while (routine.turn()) {}
    } catch (Cut e) {
      stopwatch.forget();
    } catch (RuntimeException | Error e) {
      phase.stop(Event.fault(Errors.shortage(e).orElse("The engine failed: " + describe(e))));
    } finally {
      onDuty(false);
      synchronized (this) {
        state = State.STOPPING;
        handle.parking.reset();
      }
      crew.left();
      phase.done();
      stop();
      state = State.DONE;
    }
  }

  private void stop() {
    try {
      if (scenario != null) {
        idleUntil(() -> !phase.counting);
        handle.beginStop();
        scenario.stop(handle);
      }
    } catch (Throwable failure) {
      phase.tell(
          "stop", () -> Event.note("User %s could not stop: %s".formatted(id, describe(failure))));
    } finally {
      handle.closeResources();
      scenario = null;
    }
  }
}
