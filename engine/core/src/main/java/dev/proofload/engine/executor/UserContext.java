package dev.proofload.engine.executor;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Window;
import dev.proofload.secrets.Redaction;
import dev.proofload.secrets.UserSecrets;
import dev.proofload.spi.Loop;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.spi.MixCoverage;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import dev.proofload.spi.Supervision;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A user as its scenario and its protocols see it. */
final class UserContext
    implements User,
        ProtocolContext,
        MetricsRecorder,
        Secrets,
        Supervision.Provider,
        MixCoverage.Provider {
  /** Spreads consecutive ids over the generator's seeds. */
  private static final long SEED_MULTIPLIER = 0x9e3779b97f4a7c15L;

  final UserParker parker;
  final StepRunner steps;
  final UserResources resources = new UserResources();
  final UserSecrets secrets = new UserSecrets();
  private final int id;
  private final RunningPhase phase;
  private final Shard shard;
  private final StepTracker tracker;
  private final UserRows rows;
  private final RandomGenerator random;

  /** The phase's, or a deputy's view of it. */
  volatile Plan plan;

  /** Set while a single try runs this user's iterations. */
  volatile @Nullable BranchCoverage coverage;

  private long iteration;
  private long iterationsBegun;

  UserContext(int id, RunningPhase phase, Shard shard, StepTracker tracker, Thread thread) {
    this.id = id;
    this.phase = phase;
    plan = phase.plan;
    this.shard = shard;
    this.tracker = tracker;
    parker = new UserParker(phase, shard, thread);
    rows = new UserRows(phase, id);
    random = new SplittableRandom(phase.plan.seed() + id * SEED_MULTIPLIER).split();
    steps = new StepRunner(this, phase, tracker, parker);
  }

  void beginIteration(long number) {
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

  void beginStop() {
    rows.beginStop();
  }

  void closeResources() {
    close(resources.takeSince(0));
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
  public long iterationsBegun() {
    return iterationsBegun;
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
    return rows.get(name, random, this);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(String name, Call<T, E> call)
      throws E {
    return steps.call(name, null, call);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(
      String name, Observer observer, Call<T, E> call) throws E {
    return steps.call(name, observer, call);
  }

  @Override
  public void record(long at, Consumer<Window> change) {
    tracker.updateWindow(at, change);
  }

  @Override
  public String sanitize(String text) {
    return Text.plain(Redaction.ofSecrets(text, this));
  }

  @Override
  public void think(Duration time) {
    long until = now() + Durations.check("think time", time).toNanos();
    if (tracing()) {
      trace("skipped: think " + Numbers.millis(time.toNanos() / 1e6));
    } else {
      runUntimed(
          until, () -> await(() -> false, until) || (staysThinking() && await(() -> false, NEVER)));
    }
  }

  /** The cut would count this user's next request as an error, however well the target does. */
  private boolean staysThinking() {
    return phase.times.nearCut()
        && parker.isOwner()
        && !parker.underDeadline()
        && tracker.thinkingUntil() != Long.MIN_VALUE;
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
    return (T) (fresh != null ? fresh : untimed(() -> slot.renew(this, lifetime, make)));
  }

  @Override
  public boolean dropShared(String key, Predicate<Object> stale) {
    return phase.shared.slot(key).drop(stale);
  }

  @Override
  public <E extends Exception> void within(Duration limit, Action<E> action) throws E {
    TimedWaits.within(this, phase.deadlines, limit, action);
  }

  @Override
  @SuppressWarnings("unchecked") // A key's users agree on its type.
  public <T extends AutoCloseable, E extends Exception> T resource(Object key, Call<T, E> open)
      throws E {
    AutoCloseable resource = resources.get(key);
    if (resource == null) {
      Runnable opened = secrets.opening(key);
      try {
        resource = untimed(open);
      } finally {
        opened.run();
      }
      resources.add(key, resource);
    }
    return (T) resource;
  }

  @Override
  public void count(String counter, long amount) {
    tracker.count(phase.counterNames.admit(counter, this), amount, now());
  }

  @Override
  public long now() {
    return phase.machine.now();
  }

  @Override
  public StepSpan begin(String step) {
    return steps.span(step);
  }

  @Override
  public StepSpan beginAsync(String step, Secrets sent) {
    Map<String, String> settings = settings();
    List<Feed.Row> held = rows.snapshot();
    return steps.asyncSpan(
        step,
        nameAndValue -> {
          settings.forEach(nameAndValue);
          held.forEach(row -> row.values().forEach(nameAndValue));
          phase.shared.forEachText(nameAndValue);
          sent.forEach(nameAndValue);
        });
  }

  @Override
  @SuppressWarnings("unchecked") // A key's users agree on its type.
  public <T extends AutoCloseable, E extends Exception> T sharedResource(
      Object key, Call<T, E> open) throws E {
    SharedValues.Slot slot = phase.sharedResources.slot(key);
    Object known = slot.fresh(Long.MIN_VALUE);
    return (T)
        (known != null
            ? known
            : untimed(() -> slot.renew(this, value -> Load.FOREVER, () -> openShared(open))));
  }

  private <T extends AutoCloseable, E extends Exception> T openShared(Call<T, E> open) throws E {
    T resource = Objects.requireNonNull(open.call(), "A shared resource cannot be null");
    Runnable close =
        () ->
            UserResources.close(
                List.of(resource),
                failure ->
                    phase.addEvent(
                        "close shared",
                        () ->
                            Event.note(
                                "A shared resource could not be closed: "
                                    + phase.errors.describe(failure, this))));
    if (!phase.sharedResources.closeAtEnd(close)) {
      close.run();
      throw new IterationCut();
    }
    return resource;
  }

  @Override
  public boolean await(BooleanSupplier done, long deadline) {
    return parker.await(done, deadline);
  }

  @Override
  public <T, E extends Exception> T untimed(Call<T, E> code) throws E {
    return runUntimed(Long.MIN_VALUE, code);
  }

  @Override
  public void suspend() {
    tracker.suspend(now(), Long.MIN_VALUE);
  }

  @Override
  public void resume() {
    tracker.resume(now());
  }

  @Override
  public void discardIteration() {
    tracker.discardIteration();
  }

  @Override
  public Loop loop() {
    return shard.loop();
  }

  @Override
  public <T extends Plan.Option> Optional<T> option(Class<T> type) {
    return plan.option(type);
  }

  @Override
  public void addSecrets(Secrets source) {
    secrets.add(source);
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
  public Supervision supervision() {
    return new UserSupervision(this, phase, tracker);
  }

  @Override
  public void reportGeneratorFault(String sentence) {
    phase.fault(sentence);
  }

  @Override
  public boolean tracing() {
    return phase.tracer != null;
  }

  @Override
  public void trace(String lines) {
    phase.trace(lines, this);
  }

  /**
   * Runs code outside the figures. On a thread that the scenario started, the user's time goes on.
   */
  private <T, E extends Exception> T runUntimed(long thinkingUntil, Call<T, E> code) throws E {
    if (!parker.isOwner()) {
      return code.call();
    }
    tracker.suspend(now(), thinkingUntil);
    try {
      return code.call();
    } finally {
      if (parker.isOwner()) { // A deputy may have been given up meanwhile.
        tracker.resume(now());
      }
    }
  }

  /** Closing may block on whatever the user is stuck on, so this gives it a thread of its own. */
  void closeAsync(List<AutoCloseable> open) {
    if (!open.isEmpty()) {
      phase.machine.start("proofload-closer", () -> close(open));
    }
  }

  void close(List<AutoCloseable> open) {
    UserResources.close(
        open,
        failure ->
            phase.addEvent(
                "close",
                () ->
                    Event.note(
                        "User %s could not close a resource: %s"
                            .formatted(id, phase.errors.describe(failure, this)))));
  }
}
