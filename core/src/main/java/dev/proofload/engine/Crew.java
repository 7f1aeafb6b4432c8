package dev.proofload.engine;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.figures.Event;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The users of one scenario, and the loop that gives them work. */
abstract sealed class Crew permits Regulars, Pool {
  final Phase phase;
  final Plan.Part part;

  /** The mean think time between iterations, in nanoseconds. */
  final long meanRest;

  /** Whether other scenarios run beside it. */
  final boolean sideBySide;

  final StallDetector stalls;

  private final int index;
  private final Map<String, Baseline> baselines = new ConcurrentHashMap<>();
  private final AtomicBoolean declared = new AtomicBoolean();
  private final Set<String> steps = ConcurrentHashMap.newKeySet();
  private final AtomicInteger working = new AtomicInteger();

  /** Swapped whole by steering, for one that differs only in the future. */
  volatile Timeline timeline;

  private volatile String name;
  private volatile @Nullable Class<?> known;

  Crew(Phase phase, int index) {
    this.phase = phase;
    this.index = index;
    this.sideBySide = phase.plan.parts().size() > 1;
    this.part = phase.plan.parts().get(index);
    this.timeline = phase.timelines.get(index);
    Think rest = part.load().think();
    this.meanRest = (rest.least().toNanos() + rest.most().toNanos()) / 2;
    this.name = Text.plain(part.name());
    this.stalls = new StallDetector(phase.lanes.size());
  }

  /** How many users, over all shares, are started before any load is sent. */
  int starters() {
    return Phase.starters(part.load());
  }

  /** Starts this share's part of those users. Their ids count from {@code firstId}. */
  abstract void hire(int firstId, Barrier barrier);

  /** Starts nothing more, and counts what was due and never started. */
  abstract void writeOff(long now);

  /** Follows another load from now on. */
  final void steer(Load load) {
    timeline = new Timeline(load);
    phase.timelines.set(index, timeline);
    follow(load);
    phase.wakeAll();
  }

  abstract void follow(Load load);

  /** Whether the load can be over before its time, because its users have done their iterations. */
  boolean endsByIterations() {
    return part.load() instanceof Load.Users users && users.iterations() > 0;
  }

  /** A step's rate is taken over its own scenario's time, so the history must say whose it is. */
  final void owns(String step) {
    if (sideBySide && !steps.contains(step) && steps.add(step)) {
      tell(Event.STEP, step);
    }
  }

  final Baseline baseline(String step) {
    Baseline known = baselines.get(step);
    return known != null ? known : baselines.computeIfAbsent(step, key -> new Baseline(this));
  }

  /** Tells the history, once, which steps a scenario can run, so that those never run are known. */
  final void declare(Scenario scenario, Secrets secrets) {
    if (scenario instanceof DeclaredSteps known && declared.compareAndSet(false, true)) {
      known.stepNames().forEach(step -> tell(Event.DECLARED, phase.steps.admit(step, secrets)));
    }
  }

  final void joined() {
    working.incrementAndGet();
  }

  final void left() {
    if (working.decrementAndGet() == 0 && sideBySide && endsByIterations()) {
      tell(Event.FINISHED, "" + phase.term.now() / 1e9);
    }
  }

  private void tell(String fact, String value) {
    phase.tell(Event.fact(Map.of(Event.SCENARIO, "" + index, fact, value)));
  }

  /** Nothing of this scenario falls due from this time on. */
  long loadEnd() {
    return Math.min(timeline.end(), phase.term.loadEnd());
  }

  /** Known once a user has started. */
  String name() {
    return name.isEmpty() ? "scenario" : name;
  }

  Scenario newScenario() {
    Scenario scenario = part.scenario().get();
    if (!scenario.getClass().equals(known)) {
      known = scenario.getClass();
      phase.whereabouts.know(scenario);
    }
    if (name.isEmpty() && !scenario.getClass().isHidden()) {
      name = scenario.getClass().getSimpleName();
    }
    return scenario;
  }
}
