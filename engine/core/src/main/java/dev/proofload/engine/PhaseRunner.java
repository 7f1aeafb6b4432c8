package dev.proofload.engine;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.engine.executor.ArrivalRateExecutor;
import dev.proofload.engine.executor.ClosedModelExecutor;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.executor.ScenarioExecutor;
import dev.proofload.engine.executor.StartBarrier;
import dev.proofload.engine.executor.VirtualUser;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.PauseDetector;
import dev.proofload.jvm.HeapGrowth;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.spi.Loop;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs one share of one phase. The calling thread writes the intervals. */
final class PhaseRunner {
  private static final long POLL_NANOS = 2_000_000;
  private static final Duration UNWIND_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

  private final RunningPhase phase;
  private final PhaseUsers users;
  private final ProbeGroup probeGroup;
  private final Runnable onInterrupt;
  private final List<ScenarioExecutor> executors = new ArrayList<>();
  private final Queue<IntervalBuilder.Slice> slices = new ConcurrentLinkedQueue<>();
  private final LoadController loadController;
  private final NodeSync nodeSync;

  /** {@code onInterrupt} runs when the calling thread is interrupted. */
  PhaseRunner(
      RunningPhase phase,
      PhaseUsers users,
      LoadController loadController,
      ProbeGroup probeGroup,
      NodeSync nodeSync,
      Runnable onInterrupt) {
    this.nodeSync = nodeSync;
    this.probeGroup = probeGroup;
    this.loadController = loadController;
    this.phase = phase;
    this.users = users;
    this.onInterrupt = onInterrupt;
  }

  /** Emits the phase's outline and intervals, or nothing if its users could not start. */
  void run(Consumer<HistoryEntry> history) {
    for (Plan.Part part : phase.plan.parts()) {
      executors.add(
          switch (part.load()) {
            case Load.Users closed ->
                new ClosedModelExecutor(phase, users, executors.size(), closed);
            case Load.Arrivals rate ->
                new ArrivalRateExecutor(phase, users, executors.size(), rate);
          });
    }
    Thread writer = Thread.currentThread();
    PhaseTicker ticker =
        new PhaseTicker(
            phase,
            users,
            executors,
            slice -> {
              slices.add(slice);
              LockSupport.unpark(writer);
            });
    phase.machine.start("proofload-clock", ticker);
    Optional<Supplier<Interval>> last;
    try {
      last = runLoad(history);
    } finally {
      probeGroup.finish();
      stopUsers();
      closeSharedResources();
      ticker.stop();
      phase.shards.forEach(shard -> shard.loopIfOpen().ifPresent(Loop::close));
    }
    last.map(Supplier::get).ifPresent(history);
  }

  /** Returns the last interval, which is built later to include the events of stopping users. */
  private Optional<Supplier<Interval>> runLoad(Consumer<HistoryEntry> history) {
    StartBarrier barrier = new StartBarrier(phase, users);
    int initialUsers = 0;
    for (ScenarioExecutor executor : executors) {
      executor.startUsers(initialUsers, barrier);
      initialUsers += executor.initialUsers();
    }
    if (!barrier.await(this::waitBriefly)) {
      return Optional.empty();
    }
    List<String> names = executors.stream().map(ScenarioExecutor::name).toList();
    history.accept(PhaseOutline.of(phase.plan, names));
    Runnable growHeap = HeapGrowth.ofThisJvm();
    probeGroup.takeFirstSamples(phase);
    long start = nodeSync.awaitStart(this::waitBriefly);
    IntervalBuilder intervalBuilder = new IntervalBuilder(phase, users, probeGroup);
    barrier.open(start);
    probeGroup.begin();
    while (phase.times.begun()) {
      IntervalBuilder.Slice slice = slices.poll();
      if (slice == null) {
        loadController
            .apply(
                phase,
                names,
                PauseDetector.TICK,
                (change, load) -> executors.get(change.scenario()).changeLoad(load))
            .ifPresent(history);
        park(NEVER);
        continue;
      }
      Interval interval = intervalBuilder.of(slice);
      if (slice.last()) {
        nodeSync.awaitStop(interval, this::waitBriefly);
        return Optional.of(() -> intervalBuilder.completed(interval, NEVER));
      }
      history.accept(interval);
      growHeap.run();
    }
    return Optional.empty();
  }

  /** Stops every user. One that does not stop is named in a note and abandoned, never joined. */
  private void stopUsers() {
    phase.times.halt();
    phase.probeStillCounting = false;
    phase.threads.wakeAll();
    users.all.forEach(VirtualUser::wake);
    users.all.forEach(VirtualUser::unwind);
    List<VirtualUser> stuck =
        await(VirtualUser::inLoad, UNWIND_TIMEOUT, "ignored the end of the run");
    if (!stuck.isEmpty()) {
      phase.machine.start("proofload-closer", () -> stuck.forEach(VirtualUser::closeResources));
    }
    await(
        VirtualUser::stopping,
        STOP_TIMEOUT,
        "had not stopped after " + Durations.format(STOP_TIMEOUT));
  }

  /** Closing may block, so it gets its own thread and the same time limit as a user's stop. */
  private void closeSharedResources() {
    List<Runnable> closers = phase.sharedResources.takeClosers();
    if (closers.isEmpty()) {
      return;
    }
    AtomicBoolean done = new AtomicBoolean();
    phase.machine.start(
        "proofload-closer",
        () -> {
          try {
            closers.forEach(Runnable::run);
          } finally {
            done.set(true);
          }
        });
    long deadline = phase.machine.now() + STOP_TIMEOUT.toNanos();
    while (!done.get() && phase.machine.now() < deadline) {
      waitBriefly();
    }
    if (!done.get()) {
      phase.events.add(
          Event.note(
              "A shared resource had not closed after %s."
                  .formatted(Durations.format(STOP_TIMEOUT))));
    }
  }

  /**
   * Waits until no user matches {@code busy}, and returns those that still do at the time limit.
   */
  private List<VirtualUser> await(Predicate<VirtualUser> busy, Duration limit, String problem) {
    long deadline = phase.machine.now() + limit.toNanos();
    List<VirtualUser> left = users.all.stream().filter(busy).toList();
    while (!left.isEmpty() && phase.machine.now() < deadline) {
      waitBriefly();
      int before = left.size();
      left = left.stream().filter(busy).toList();
      if (left.size() < before) {
        // Many users on few processors take a while, and are not stuck.
        deadline = Math.max(deadline, phase.machine.now() + UNWIND_TIMEOUT.toNanos() / 2);
      }
    }
    if (!left.isEmpty()) {
      VirtualUser first = left.getFirst();
      String others = left.size() > 1 ? ", like " + Numbers.count(left.size() - 1) + " more," : "";
      String note = "User %s%s %s%s.".formatted(first.id, others, problem, first.location());
      phase.events.add(problem, () -> Event.note(note));
    }
    return left;
  }

  private void waitBriefly() {
    park(phase.machine.now() + POLL_NANOS);
  }

  private void park(long deadline) {
    if (Thread.interrupted()) {
      onInterrupt.run();
    } else if (deadline == NEVER) {
      LockSupport.park();
    } else {
      phase.machine.parkUntil(deadline);
    }
  }
}
