package dev.proofload.engine.user;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.phase.SharedValues;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.secrets.UserSecrets;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.spi.MixCoverage;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.Supervision;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A user as its scenario sees it. It also hands out the views that protocols and features use. */
public final class UserContext
    implements User,
        ProtocolContext.Provider,
        MetricsRecorder.Provider,
        Secrets,
        Supervision.Provider,
        MixCoverage.Provider {
  /** Spreads consecutive ids over the generator's seeds. */
  private static final long SEED_MULTIPLIER = 0x9e3779b97f4a7c15L;

  public final UserParker parker;
  public final StepRunner steps;
  public final UserResources resources;
  final UserProtocolContext protocol;
  public final UserSecrets secrets = new UserSecrets();
  private final int id;
  private final RunningPhase phase;
  private final UserMetrics metrics;
  private final StepTracker tracker;
  final UserRows rows;
  private final RandomGenerator random;

  /** The phase's plan, or a supervised task's view of it. */
  volatile Plan plan;

  /** Set while a single try runs this user's iterations. */
  volatile @Nullable BranchCoverage coverage;

  private long iteration;
  private long iterationsBegun;

  public UserContext(int id, RunningPhase phase, Shard shard, StepTracker tracker, Thread thread) {
    this.id = id;
    this.phase = phase;
    plan = phase.plan;
    this.tracker = tracker;
    parker = new UserParker(phase, shard, thread);
    rows = new UserRows(phase, id);
    random = new SplittableRandom(phase.plan.seed() + id * SEED_MULTIPLIER).split();
    steps = new StepRunner(this, phase, tracker, parker);
    resources = new UserResources(this, phase);
    protocol = new UserProtocolContext(this, phase, shard, tracker);
    metrics = new UserMetrics(this, tracker);
  }

  public void beginIteration(long number) {
    iteration = number;
    iterationsBegun++;
    Thread.interrupted();
    steps.beginIteration();
    if (!phase.cursors.isEmpty()) {
      rows.beginIteration();
    }
  }

  /** Gives a single try's next pass the number and the rows of a new iteration. */
  void beginPass() {
    iteration++;
    rows.beginPass();
  }

  /** Lets errors name the lines of a scenario that another one wraps. */
  void locateErrorsIn(Scenario scenario) {
    phase.stackLocator.register(scenario);
  }

  public void beginStop() {
    rows.beginStop();
  }

  long now() {
    return phase.machine.now();
  }

  long iterationsBegun() {
    return iterationsBegun;
  }

  @Override
  public int id() {
    return id;
  }

  @Override
  public long iteration() {
    return iteration;
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public String setting(String name) {
    String value = settings().get(name);
    if (value == null) {
      throw new BadInput(
          "The scenario needs the setting '%s'. Give it with --set %<s=VALUE.%s"
              .formatted(Text.plain(name), Text.suggestion(name, settings().keySet())));
    }
    return value;
  }

  @Override
  public Map<String, String> settings() {
    return plan.settings();
  }

  @Override
  public Feed.Row feed(String name) {
    return rows.get(name, random, protocol);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(String name, Call<T, E> call)
      throws E {
    return steps.call(name, null, call);
  }

  @Override
  public void think(Duration time) {
    TimedWaits.think(this, phase, tracker, time);
  }

  @Override
  public <E extends Exception> void until(
      String name, Duration every, Duration timeout, Call<Boolean, E> done) throws E {
    Durations.check("timeout", timeout);
    Durations.check("polling gap", every);
    step(name, () -> TimedWaits.poll(this, every, timeout, done));
  }

  @Override
  @SuppressWarnings("unchecked") // A key's users agree on its type.
  public <T, E extends Exception> T shared(
      String key, Function<T, Duration> lifetime, Call<T, E> make) throws E {
    SharedValues.Slot slot = phase.shared.slot(key);
    Object fresh = slot.fresh(now());
    return (T)
        (fresh != null
            ? fresh
            : protocol.untimed(
                () -> slot.renew(phase.machine, parker::interruption, lifetime, make)));
  }

  @Override
  public <E extends Exception> void within(Duration limit, Action<E> action) throws E {
    TimedWaits.within(this, phase.deadlines, limit, action);
  }

  @Override
  public <T extends AutoCloseable, E extends Exception> T resource(Object key, Call<T, E> open)
      throws E {
    return resources.own(key, open);
  }

  @Override
  public void count(String counter, long amount) {
    tracker.count(phase.counterNames.admit(counter, this), amount, now());
  }

  @Override
  public void forEach(BiConsumer<String, String> nameAndValue) {
    settings().forEach(nameAndValue);
    rows.forEachValue(nameAndValue);
    phase.shared.forEachText(nameAndValue);
    secrets.forEach(nameAndValue);
  }

  @Override
  public Optional<MixCoverage> mixCoverage() {
    return Optional.ofNullable(coverage);
  }

  @Override
  public ProtocolContext protocolContext() {
    return protocol;
  }

  @Override
  public MetricsRecorder metricsRecorder() {
    return metrics;
  }

  @Override
  public Supervision supervision() {
    return new UserSupervision(this, phase, tracker);
  }
}
