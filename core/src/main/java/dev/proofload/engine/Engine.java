package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Interval;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.jvm.HeapGrowth;
import dev.proofload.spi.Loop;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs one share of one phase. The calling thread writes the intervals. */
final class Engine {
  private static final long NAP = 2_000_000;
  private static final Duration TO_UNWIND = Duration.ofSeconds(2);
  private static final Duration TO_STOP = Duration.ofSeconds(30);

  private final Phase phase;
  private final Watches watches;
  private final Runnable onInterrupt;
  private final List<Crew> crews = new ArrayList<>();
  private final Queue<Intervals.Slice> slices = new ConcurrentLinkedQueue<>();
  private final Steering steering;
  private final Cues cues;

  /** {@code onInterrupt} runs when the calling thread is interrupted. */
  Engine(Phase phase, Steering steering, Watches watches, Cues cues, Runnable onInterrupt) {
    this.cues = cues;
    this.watches = watches;
    this.steering = steering;
    this.phase = phase;
    this.onInterrupt = onInterrupt;
  }

  /** Emits the phase's outline and intervals, or nothing if its users could not start. */
  void run(Consumer<Entry> history) {
    for (Plan.Part part : phase.plan.parts()) {
      crews.add(
          switch (part.load()) {
            case Load.Users users -> new Regulars(phase, crews.size(), users);
            case Load.Arrivals rate -> new Pool(phase, crews.size(), rate);
          });
    }
    Thread writer = Thread.currentThread();
    Clock clock =
        new Clock(
            phase,
            crews,
            slice -> {
              slices.add(slice);
              LockSupport.unpark(writer);
            });
    phase.machine.start("proofload-clock", clock);
    Optional<Supplier<Interval>> last;
    try {
      last = load(history);
    } finally {
      watches.finish();
      dismissUsers();
      clock.stop();
      phase.lanes.forEach(lane -> lane.loopIfOpen().ifPresent(Loop::close));
    }
    last.map(Supplier::get).ifPresent(history);
  }

  /** Returns the last interval, which is held back for what happens as users stop. */
  private Optional<Supplier<Interval>> load(Consumer<Entry> history) {
    Barrier barrier = new Barrier(phase);
    int starters = 0;
    for (Crew crew : crews) {
      crew.hire(starters, barrier);
      starters += crew.starters();
    }
    if (!barrier.await(this::nap)) {
      return Optional.empty();
    }
    List<String> names = crews.stream().map(Crew::name).toList();
    history.accept(Outline.of(phase.plan, names));
    Runnable growHeap = HeapGrowth.ofThisJvm();
    watches.prime(phase);
    long start = cues.awaitStart(this::nap);
    Intervals intervals = new Intervals(phase, watches);
    barrier.open(start);
    watches.begin();
    while (phase.term.begun()) {
      Intervals.Slice slice = slices.poll();
      if (slice == null) {
        steering
            .apply(
                phase,
                names,
                Pauses.TICK,
                (change, load) -> crews.get(change.scenario()).steer(load))
            .ifPresent(history);
        park(NEVER);
        continue;
      }
      Interval interval = intervals.of(slice);
      if (slice.last()) {
        cues.awaitDismissal(interval, this::nap);
        return Optional.of(() -> intervals.completed(interval, NEVER));
      }
      history.accept(interval);
      growHeap.run();
    }
    return Optional.empty();
  }

  /** Has every user stop. One who will not is named and left behind, never joined. */
  private void dismissUsers() {
    phase.term.halt();
    phase.counting = false;
    phase.wakeAll();
    phase.workers.forEach(Worker::wake);
    phase.workers.forEach(Worker::recall);
    List<Worker> stuck = await(Worker::atWork, TO_UNWIND, "ignored the end of the run");
    if (!stuck.isEmpty()) {
      phase.machine.start("proofload-closer", () -> stuck.forEach(Worker::abandon));
    }
    await(Worker::stopping, TO_STOP, "had not stopped after " + Durations.format(TO_STOP));
  }

  /** Waits until no user is busy in some way, and returns those who still are at the limit. */
  private List<Worker> await(Predicate<Worker> busy, Duration limit, String complaint) {
    long deadline = phase.machine.now() + limit.toNanos();
    List<Worker> left = phase.workers.stream().filter(busy).toList();
    while (!left.isEmpty() && phase.machine.now() < deadline) {
      nap();
      int before = left.size();
      left = left.stream().filter(busy).toList();
      if (left.size() < before) {
        // Many users on few processors take a while, and are not stuck.
        deadline = Math.max(deadline, phase.machine.now() + TO_UNWIND.toNanos() / 2);
      }
    }
    if (!left.isEmpty()) {
      Worker first = left.getFirst();
      String others = left.size() > 1 ? ", like " + Numbers.count(left.size() - 1) + " more," : "";
      String note = "User %s%s %s%s.".formatted(first.id, others, complaint, first.where());
      phase.tell(complaint, () -> Event.note(note));
    }
    return left;
  }

  private void nap() {
    park(phase.machine.now() + NAP);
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
