package dev.proofload.engine.recording;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.Think;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Window;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the users of one scenario share as they record: its name, load profile and baselines. */
public abstract class RunningScenario {
  public final RunningPhase phase;
  public final Plan.Part part;

  /** The mean think time between iterations, in nanoseconds. */
  final long meanThinkNanos;

  /** Whether other scenarios run beside it. */
  public final boolean hasOtherScenarios;

  final StallDetector stalls;

  @SuppressWarnings("this-escape") // It only keeps the reference.
  final MinDurations minDurations = new MinDurations(this);

  private final int index;
  private final Map<String, LatencyBaseline> baselines = new ConcurrentHashMap<>();
  private final AtomicBoolean declared = new AtomicBoolean();
  private final Set<String> steps = ConcurrentHashMap.newKeySet();

  /** A live load change replaces it with a profile that differs only in the future. */
  public volatile LoadProfile profile;

  private volatile String name;
  private volatile @Nullable Class<?> scenarioClass;

  protected RunningScenario(RunningPhase phase, int index) {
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

  protected final void setProfile(LoadProfile changed) {
    profile = changed;
    phase.profiles.set(index, changed);
  }

  /**
   * A step's rate is taken over its own scenario's time, so the history records which scenario has
   * it.
   */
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

  /** Records once which steps a scenario can run, so that a result can list those never run. */
  public final void declareSteps(Scenario scenario, Secrets secrets) {
    if (scenario instanceof DeclaredSteps known && declared.compareAndSet(false, true)) {
      known
          .stepNames()
          .forEach(step -> addFact(Event.DECLARED, phase.stepNames.admit(step, secrets)));
    }
  }

  protected final void addFact(String fact, String value) {
    phase.events.add(Event.fact(Map.of(Event.SCENARIO, "" + index, fact, value)));
  }

  /** Nothing of this scenario falls due from this time on. */
  public long loadEnd() {
    return Math.min(profile.end(), phase.times.loadEnd());
  }

  /** Known once a user has started. */
  public String name() {
    return name.isEmpty() ? "scenario" : name;
  }

  public Scenario newScenario() {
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

  public final void recordMissed(Shard shard, long due, long count, long waited, long net) {
    String sample = "due, but no user was free before the run ended";
    synchronized (shard) {
      Window window = shard.window(profile.window(due));
      window.missed().addMissed(count, waited, net);
      window.scenario(name()).count(count);
      window.error(new Result.ErrorCount(name(), "missed", count, sample, null));
    }
  }
}
