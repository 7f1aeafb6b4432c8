package dev.proofload.soak;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Failure;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Supervision;
import dev.proofload.spi.Supervision.Deputy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One module's time in a slot. The module runs on a deputy's thread while the slot's user waits, so
 * that even a deadlock costs only that thread.
 */
final class Stint {
  /** A module that is still running is ended this long before the engine would cut its user. */
  private static final long BEFORE_THE_CUT = 2_000_000_000;

  private static final long AFTER_A_FAILED_START = 1_000_000_000;
  private static final ThreadLocal<@Nullable Stint> CURRENT = new InheritableThreadLocal<>();

  final long began;
  final @Nullable CommandRun command;

  private final SoakModule module;
  private final User user;
  private final Instruments clock;
  private final Supervision engine;
  private final Board board;
  private final Thread supervisor = Thread.currentThread();
  private final long pausedBefore;
  private final long plannedLoadEnd;
  private volatile long end;
  private volatile boolean endedEarly;
  private volatile boolean failed;

  Stint(SoakModule module, Duration time, User user, Board board) {
    this.module = module;
    this.user = user;
    this.board = board;
    clock = Instruments.of(user);
    engine = Supervision.of(user);
    began = clock.now();
    pausedBefore = engine.paused();
    plannedLoadEnd = engine.loadEnd();
    end = began + time.toNanos();
    command =
        module.body() instanceof SoakModule.Command words ? new CommandRun(words, this) : null;
  }

  /** The stint that the calling thread works for. */
  static Optional<Stint> of(User user) {
    return Optional.ofNullable(CURRENT.get()).filter(stint -> stint.user.equals(user));
  }

  String name() {
    return module.name();
  }

  /** In nanoseconds. Time stands still while the soak is frozen. */
  long timeLeft() {
    return board.frozen() ? NEVER : end() - clock.now();
  }

  /** Any thread may say that its time is up. */
  void endNow() {
    endedEarly = true;
    end = Math.min(end, clock.now());
    LockSupport.unpark(supervisor);
  }

  /** Whether a memory alarm or a stop of the soak took some of its time. */
  boolean cutShort() {
    return endedEarly || engine.loadEnd() < plannedLoadEnd;
  }

  void supervise() {
    await(() -> !board.frozen());
    if (board.frozen()) {
      clock.await(() -> false, clock.now() + BEFORE_THE_CUT / 2);
      return;
    }
    UnaryOperator<Plan> view = module.body() instanceof SoakModule.Code c ? c.view() : plan -> plan;
    board.add(this);
    board.tell(new Fact.Began(name(), user.id(), board.time()));
    Optional<String> hang = Optional.empty();
    try (Deputy deputy = engine.delegate("module " + name(), view, this::work)) {
      await(deputy::done);
      if (!deputy.done() && !board.frozen() && clock.now() >= hangsAt()) {
        hang = Optional.of(reportHang(deputy));
        await(() -> !board.frozen());
      }
    } finally {
      String output = command == null ? "" : command.finish();
      board.remove(this);
      boolean bad = failed || hang.isPresent();
      String kept = board.keepsOutput(name(), bad) ? output : "";
      board.tell(new Fact.Ended(name(), user.id(), board.time(), bad, kept));
    }
    hang.ifPresent(cause -> record(new Failure("hang", cause)));
  }

  private String reportHang(Deputy deputy) {
    Stacks stacks = command == null ? Stacks.of(deputy.thread()) : command.stacks();
    String cause = engine.masked(stacks.cause());
    double overran = (clock.now() - end()) / 1e9;
    board.tell(
        new Fact.Hang(
            name(),
            board.time(),
            overran,
            cause,
            board.beside(this),
            engine.masked(stacks.text())));
    board.freezeIfAsked("'" + name() + "' hung", this);
    return cause;
  }

  private long end() {
    return Math.min(end, engine.loadEnd());
  }

  /** Time in which the generator itself stood still is not held against the module. */
  private long hangsAt() {
    return end() + board.hangAfter() + engine.paused() - pausedBefore;
  }

  /** Waits for something until the module counts as hung, or the run is about to be cut. */
  private void await(BooleanSupplier done) {
    while (!done.getAsBoolean() && clock.now() < deadline()) {
      long deadline = deadline();
      clock.await(() -> done.getAsBoolean() || deadline() != deadline, deadline);
    }
  }

  private long deadline() {
    long cut = engine.cutAt() - BEFORE_THE_CUT;
    return board.frozen() ? cut : Math.min(cut, hangsAt());
  }

  /** The module's life, on the deputy's thread. */
  private void work() {
    CURRENT.set(this);
    Supplier<? extends Scenario> maker =
        module.body() instanceof SoakModule.Code code ? code.scenario() : () -> requireCommand();
    Scenario scenario;
    try {
      scenario =
          clock.untimed(
              () -> {
                Scenario made = maker.get();
                made.start(user);
                return made;
              });
    } catch (Exception | AssertionError | LinkageError e) {
      record(e);
      clock.await(() -> false, Math.min(end(), clock.now() + AFTER_A_FAILED_START));
      return;
    }
    try {
      repeat(scenario);
    } finally {
      stop(scenario);
    }
  }

  private CommandRun requireCommand() {
    return Optional.ofNullable(command).orElseThrow();
  }

  private void repeat(Scenario scenario) {
    long passes = 0;
    do {
      engine.beginPass(passes++);
      try {
        user.step(name(), () -> scenario.run(user));
      } catch (Exception | AssertionError | LinkageError | VirtualMachineError counted) {
        failed = true;
      }
      clock.await(() -> !board.frozen(), NEVER);
    } while (timeLeft() > (command == null ? 0 : command.lastTook()) && !clock.tracing());
  }

  private void stop(Scenario scenario) {
    engine.beginStop();
    try {
      clock.untimed(
          () -> {
            scenario.stop(user);
            return true;
          });
    } catch (Exception | AssertionError | LinkageError e) {
      record(e);
    }
  }

  /** Counts a failure outside any pass as a failed pass. */
  private void record(Throwable failure) {
    failed = true;
    Instruments.of(user).begin(name()).fail(failure, clock.now());
  }
}
