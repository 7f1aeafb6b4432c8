package dev.proofload.soak;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Failure;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.Supervision;
import dev.proofload.spi.Supervision.Task;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a module in a slot. The module runs on a separate thread while the slot's user waits,
 * so that even a deadlock loses only that thread.
 */
final class ModuleRun {
  /** A module that is still running is ended this long before the engine would cut its user. */
  private static final long CUT_MARGIN_NANOS = 2_000_000_000;

  private static final long RETRY_DELAY_NANOS = 1_000_000_000;
  private static final ThreadLocal<@Nullable ModuleRun> CURRENT = new InheritableThreadLocal<>();

  final long began;
  final @Nullable CommandScenario command;

  private final SoakModule module;
  private final User user;
  private final ProtocolContext context;
  private final Supervision supervision;
  private final SoakState state;
  private final Thread supervisor = Thread.currentThread();
  private final long pausedBefore;
  private final long plannedLoadEnd;
  private volatile long end;
  private volatile boolean endedEarly;
  private volatile boolean failed;

  ModuleRun(SoakModule module, Duration time, User user, SoakState state) {
    this.module = module;
    this.user = user;
    this.state = state;
    context = ProtocolContext.of(user);
    supervision = Supervision.of(user);
    began = context.now();
    pausedBefore = supervision.pausedNanos();
    plannedLoadEnd = supervision.loadEnd();
    end = began + time.toNanos();
    command =
        module.body() instanceof SoakModule.Command words ? new CommandScenario(words, this) : null;
  }

  /** The module run that the calling thread belongs to. */
  static Optional<ModuleRun> of(User user) {
    return Optional.ofNullable(CURRENT.get()).filter(moduleRun -> moduleRun.user.equals(user));
  }

  String name() {
    return module.name();
  }

  /** In nanoseconds. It is unlimited while the soak is frozen. */
  long timeLeft() {
    return state.frozen() ? NEVER : end() - context.now();
  }

  /** Ends the module's time. Any thread may call this. */
  void endNow() {
    endedEarly = true;
    end = Math.min(end, context.now());
    LockSupport.unpark(supervisor);
  }

  /** Whether a memory alarm or a stop of the soak shortened this run. */
  boolean cutShort() {
    return endedEarly || supervision.loadEnd() < plannedLoadEnd;
  }

  void supervise() {
    await(() -> !state.frozen());
    if (state.frozen()) {
      context.await(() -> false, context.now() + CUT_MARGIN_NANOS / 2);
      return;
    }
    UnaryOperator<Plan> view = module.body() instanceof SoakModule.Code c ? c.view() : plan -> plan;
    state.add(this);
    state.addFact(new Fact.Began(name(), user.id(), state.time()));
    Optional<String> hang = Optional.empty();
    try (Task task = supervision.startTask("module " + name(), view, this::runModule)) {
      await(task::done);
      if (!task.done() && !state.frozen() && context.now() >= hangsAt()) {
        hang = Optional.of(reportHang(task));
        await(() -> !state.frozen());
      }
    } finally {
      String output = command == null ? "" : command.finish();
      state.remove(this);
      boolean bad = failed || hang.isPresent();
      String kept = state.keepsOutput(name(), bad) ? output : "";
      state.addFact(new Fact.Ended(name(), user.id(), state.time(), bad, kept));
    }
    hang.ifPresent(cause -> recordFailure(new Failure("hang", cause)));
  }

  private String reportHang(Task task) {
    HangDump stacks = command == null ? HangDump.of(task.thread()) : command.stacks();
    String cause = supervision.masked(stacks.cause());
    double overran = (context.now() - end()) / 1e9;
    state.addFact(
        new Fact.Hang(
            name(),
            state.time(),
            overran,
            cause,
            state.modulesBeside(this),
            supervision.masked(stacks.text())));
    state.freezeIfAsked("'" + name() + "' hung", this);
    return cause;
  }

  private long end() {
    return Math.min(end, supervision.loadEnd());
  }

  /** The generator's own pauses do not count towards a hang. */
  private long hangsAt() {
    return end() + state.hangAfter() + supervision.pausedNanos() - pausedBefore;
  }

  /** Waits for something until the module counts as hung, or the run is about to be cut. */
  private void await(BooleanSupplier done) {
    while (!done.getAsBoolean() && context.now() < deadline()) {
      long deadline = deadline();
      context.await(() -> done.getAsBoolean() || deadline() != deadline, deadline);
    }
  }

  private long deadline() {
    long cut = supervision.cutAt() - CUT_MARGIN_NANOS;
    return state.frozen() ? cut : Math.min(cut, hangsAt());
  }

  /** Starts, repeats and stops the module, on its own thread. */
  private void runModule() {
    CURRENT.set(this);
    Supplier<? extends Scenario> maker =
        module.body() instanceof SoakModule.Code code ? code.scenario() : () -> requireCommand();
    Scenario scenario;
    try {
      scenario =
          context.untimed(
              () -> {
                Scenario made = maker.get();
                made.start(user);
                return made;
              });
    } catch (Exception | AssertionError | LinkageError e) {
      recordFailure(e);
      context.await(() -> false, Math.min(end(), context.now() + RETRY_DELAY_NANOS));
      return;
    }
    try {
      repeat(scenario);
    } finally {
      stop(scenario);
    }
  }

  private CommandScenario requireCommand() {
    return Optional.ofNullable(command).orElseThrow();
  }

  private void repeat(Scenario scenario) {
    long passes = 0;
    do {
      supervision.beginPass(passes++);
      try {
        user.step(name(), () -> scenario.run(user));
      } catch (Exception | AssertionError | LinkageError | VirtualMachineError counted) {
        failed = true;
      }
      context.await(() -> !state.frozen(), NEVER);
    } while (timeLeft() > (command == null ? 0 : command.lastPassNanos()) && !context.tracing());
  }

  private void stop(Scenario scenario) {
    supervision.beginStop();
    try {
      context.untimed(
          () -> {
            scenario.stop(user);
            return true;
          });
    } catch (Exception | AssertionError | LinkageError e) {
      recordFailure(e);
    }
  }

  /** Counts a failure outside any pass as a failed pass. */
  private void recordFailure(Throwable failure) {
    failed = true;
    ProtocolContext.of(user).begin(name()).fail(failure, context.now());
  }
}
