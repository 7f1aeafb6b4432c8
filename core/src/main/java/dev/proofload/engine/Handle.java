package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.figures.Event;
import dev.proofload.figures.Window;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Loop;
import dev.proofload.spi.Recorder;
import dev.proofload.spi.Secrets;
import dev.proofload.spi.Span;
import dev.proofload.spi.Supervision;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
final class Handle implements User, Instruments, Recorder, Secrets, Supervision.Subject {
  /** Spreads consecutive ids over the generator's seeds. */
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  final Parking parking;
  final Steps steps;
  final Resources resources = new Resources();
  final UserSecrets secrets = new UserSecrets();
  private final int id;
  private final Phase phase;
  private final Lane lane;
  private final Stopwatch stopwatch;
  private final Rows rows;
  private final RandomGenerator random;

  /** The phase's, or a deputy's view of it. */
  volatile Plan plan;

  /** Set while a single try runs this user's iterations. */
  volatile @Nullable BranchCoverage coverage;

  private long iteration;
  private long iterationsBegun;

  Handle(int id, Phase phase, Lane lane, Stopwatch stopwatch, Thread thread) {
    this.id = id;
    this.phase = phase;
    plan = phase.plan;
    this.lane = lane;
    this.stopwatch = stopwatch;
    parking = new Parking(phase, lane, thread);
    rows = new Rows(phase, id);
    random = new SplittableRandom(phase.plan.seed() + id * GOLDEN).split();
    steps = new Steps(this, phase, stopwatch, parking);
  }

  void beginIteration(long number) {
    iteration = number;
    iterationsBegun++;
    Thread.interrupted();
    steps.beginIteration();
    if (!phase.dealers.isEmpty()) {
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
    phase.whereabouts.know(scenario);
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
    stopwatch.change(at, change);
  }

  @Override
  public String safe(String text) {
    return Text.plain(Redaction.ofSecrets(text, this));
  }

  @Override
  public void think(Duration time) {
    long until = now() + Durations.check("think time", time).toNanos();
    if (tracing()) {
      trace("skipped: think " + Numbers.millis(time.toNanos() / 1e6));
    } else {
      outside(
          until, () -> await(() -> false, until) || (staysThinking() && await(() -> false, NEVER)));
    }
  }

  /** The cut would count this user's next request as an error, however well the target does. */
  private boolean staysThinking() {
    return phase.term.closing()
        && parking.isOwner()
        && !parking.underDeadline()
        && stopwatch.thinkingUntil() != Long.MIN_VALUE;
  }

  @Override
  public <E extends Exception> void until(
      String name, Duration every, Duration timeout, Call<Boolean, E> done) throws E {
    Durations.check("timeout", timeout);
    Durations.check("polling gap", every);
    step(name, () -> Waits.poll(this, every, timeout, done));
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
    Waits.within(this, phase.deadlines, limit, action);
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
    stopwatch.count(phase.counters.admit(counter, this), amount, now());
  }

  @Override
  public long now() {
    return phase.machine.now();
  }

  @Override
  public Span begin(String step) {
    return steps.span(step);
  }

  @Override
  public boolean await(BooleanSupplier done, long deadline) {
    return parking.await(done, deadline);
  }

  @Override
  public <T, E extends Exception> T untimed(Call<T, E> code) throws E {
    return outside(Long.MIN_VALUE, code);
  }

  @Override
  public void suspend() {
    stopwatch.suspend(now(), Long.MIN_VALUE);
  }

  @Override
  public void resume() {
    stopwatch.resume(now());
  }

  @Override
  public void discardIteration() {
    stopwatch.forget();
  }

  @Override
  public Loop loop() {
    return lane.loop();
  }

  @Override
  public <T extends Plan.Option> Optional<T> option(Class<T> type) {
    return plan.option(type);
  }

  @Override
  public void conceal(Secrets source) {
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
  public Supervision supervision() {
    return new Supervisor(this, phase, stopwatch);
  }

  @Override
  public void fault(String sentence) {
    phase.fault(sentence);
  }

  @Override
  public boolean tracing() {
    return phase.tracer != null;
  }

  @Override
  public void trace(String lines) {
    if (phase.tracer != null) {
      Redaction.ofSecrets(lines, this).lines().map(Text::plain).forEach(phase.tracer);
    }
  }

  /**
   * Runs code outside the figures. On a thread that the scenario started, the user's time goes on.
   */
  private <T, E extends Exception> T outside(long thinkingUntil, Call<T, E> code) throws E {
    if (!parking.isOwner()) {
      return code.call();
    }
    stopwatch.suspend(now(), thinkingUntil);
    try {
      return code.call();
    } finally {
      if (parking.isOwner()) { // A deputy may have been given up meanwhile.
        stopwatch.resume(now());
      }
    }
  }

  /** Closing may block on whatever the user is stuck on, so this gives it a thread of its own. */
  void closeElsewhere(List<AutoCloseable> open) {
    if (!open.isEmpty()) {
      phase.machine.start("proofload-closer", () -> close(open));
    }
  }

  void close(List<AutoCloseable> open) {
    Resources.close(
        open,
        failure ->
            phase.tell(
                "close",
                () ->
                    Event.note(
                        "User %s could not close a resource: %s"
                            .formatted(id, phase.errors.describe(failure, this)))));
  }
}
