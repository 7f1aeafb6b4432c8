package dev.proofload.engine.executor;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.Think;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Event;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The users of one scenario, and the loop that gives them work. */
public abstract sealed class ScenarioExecutor permits ClosedModelExecutor, ArrivalRateExecutor {
  final RunningPhase phase;
  final Plan.Part part;

  /** The mean think time between iterations, in nanoseconds. */
  final long meanThinkNanos;

  /** Whether other scenarios run beside it. */
  final boolean hasOtherScenarios;

  final StallDetector stalls;

  private final int index;
  private final Map<String, LatencyBaseline> baselines = new ConcurrentHashMap<>();
  private final AtomicBoolean declared = new AtomicBoolean();
  private final Set<String> steps = ConcurrentHashMap.newKeySet();
  private final AtomicInteger activeUsers = new AtomicInteger();

  /** Swapped whole by steering, for one that differs only in the future. */
  public volatile LoadProfile profile;

  private volatile String name;
  private volatile @Nullable Class<?> scenarioClass;

  ScenarioExecutor(RunningPhase phase, int index) {
    this.phase = phase;
    this.index = index;
    this.hasOtherScenarios = phase.plan.parts().size() > 1;
    this.part = phase.plan.parts().get(index);
    this.profile = phase.profiles.get(index);
    Think think = part.load().think();
    this.meanThinkNanos = (think.least().toNanos() + think.most().toNanos()) / 2;
    this.name = Text.plain(part.name());
    this.stalls = new StallDetector(phase.shards.size());
  }

  /** How many users, over all shares, are started before any load is sent. */
  public int initialUsers() {
    return RunningPhase.initialUsers(part.load());
  }

  /** Starts this share's part of those users. Their ids count from {@code firstId}. */
  public abstract void startUsers(int firstId, StartBarrier barrier);

  /** Starts nothing more, and counts what was due and never started. */
  public abstract void countMissed(long now);

  /** Follows another load from now on. */
  public final void changeLoad(Load load) {
    profile = new LoadProfile(load);
    phase.profiles.set(index, profile);
    onLoadChanged(load);
    phase.wakeAll();
  }

  abstract void onLoadChanged(Load load);

  /** Whether the load can be over before its time, because its users have done their iterations. */
  public boolean endsByIterations() {
    return part.load() instanceof Load.Users users && users.iterations() > 0;
  }

  /** A step's rate is taken over its own scenario's time, so the history must say whose it is. */
  final void registerStep(String step) {
    if (hasOtherScenarios && !steps.contains(step) && steps.add(step)) {
      addFact(Event.STEP, step);
    }
  }

  final LatencyBaseline baseline(String step) {
    LatencyBaseline known = baselines.get(step);
    return known != null
        ? known
        : baselines.computeIfAbsent(step, key -> new LatencyBaseline(this));
  }

  /** Tells the history, once, which steps a scenario can run, so that those never run are known. */
  final void declareSteps(Scenario scenario, Secrets secrets) {
    if (scenario instanceof DeclaredSteps known && declared.compareAndSet(false, true)) {
      known
          .stepNames()
          .forEach(step -> addFact(Event.DECLARED, phase.stepNames.admit(step, secrets)));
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

  private void addFact(String fact, String value) {
    phase.addEvent(Event.fact(Map.of(Event.SCENARIO, "" + index, fact, value)));
  }

  /** Nothing of this scenario falls due from this time on. */
  long loadEnd() {
    return Math.min(profile.end(), phase.times.loadEnd());
  }

  /** Known once a user has started. */
  public String name() {
    return name.isEmpty() ? "scenario" : name;
  }

  Scenario newScenario() {
    Scenario scenario = part.scenario().get();
    if (!scenario.getClass().equals(scenarioClass)) {
      scenarioClass = scenario.getClass();
      phase.stackLocator.register(scenario);
    }
    if (name.isEmpty() && !scenario.getClass().isHidden()) {
      name = scenario.getClass().getSimpleName();
    }
    return scenario;
  }
}
