package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Interval;
import dev.proofload.Kind;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.fleet.Fleet;
import dev.proofload.fleet.Share;
import dev.proofload.judge.Ledger;
import dev.proofload.judge.Tripwire;
import dev.proofload.spi.Lookout;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One execution of a plan: its set-up, the phases that its director picks, and its tear-down. */
public final class Run {
  /** A set-up or tear-down: one iteration, which may take up to an hour. */
  private static final Load ERRAND = Load.users(1, Duration.ofHours(1)).iterations(1);

  private static final long NAP = 50_000_000;

  private final Plan plan;
  private final Share share;
  private final Machine machine;
  private final @Nullable Consumer<String> tracer;
  private Map<String, Dealer> dealers = new LinkedHashMap<>();
  private final Ledger ledger = new Ledger();

  /** What happened outside any phase. */
  private final List<Event> events = new CopyOnWriteArrayList<>();

  private volatile @Nullable Phase current;
  private volatile Steering steering = new Steering(List.of());
  private volatile Collection<Worker> users = List.of();
  private volatile @Nullable Event stopped;
  private volatile @Nullable Nodes nodes;
  private @Nullable BadInput refusal;
  private boolean interrupted;
  private boolean over;
  private boolean recorded;

  /** Checks the plan, and sends nothing yet. */
  public Run(Plan plan) {
    this(plan, Share.WHOLE, new RealMachine(), null);
  }

  Run(Plan plan, Share share, Machine machine, @Nullable Consumer<String> tracer) {
    Preflight.check(plan);
    this.plan = plan;
    this.share = share;
    this.machine = machine;
    this.tracer = tracer;
    plan.feeds().forEach((name, feed) -> dealers.put(name, new Dealer(name, feed, share)));
  }

  /**
   * Each scenario in turn, with one user and no think time: once, or until each branch of its mixes
   * has run. Only errors are judged.
   */
  public static Run single(Plan plan, Consumer<String> lines) {
    return new Run(once(plan), Share.WHOLE, new RealMachine(), lines);
  }

  static Plan once(Plan plan) {
    return plan.parts(plan.parts().stream().map(BranchCoverage::coveringAll).toList())
        .load(load -> ERRAND)
        .withoutRules()
        .director(
            (whole, done) ->
                whole.parts().stream()
                    .skip(done.size())
                    .findFirst()
                    .map(List::of)
                    .map(whole::parts));
  }

  /** Has nodes send the load, each with a {@link Member} for the same plan. Call it first. */
  public Run on(Fleet fleet) {
    Preflight.checkShares(plan, fleet.names().size());
    nodes = new Nodes(fleet);
    return this;
  }

  /**
   * Runs to the end, once. Interrupting the calling thread is the same as {@link #stop}.
   *
   * @param history gets each entry on the calling thread
   */
  public Result execute(Consumer<Entry> history) {
    Consumer<Entry> all = ledger.andThen(history);
    List<Probe> probes =
        plan.probes().stream().filter(probe -> nodes == null || Watches.onTarget(probe)).toList();
    Watches watches = new Watches(probes, plan, machine);
    Optional<Plan> ready = Optional.empty();
    try {
      watches.open(() -> stopped != null);
      ready = setUp();
      ready.ifPresent(whole -> direct(whole, watches, all));
    } finally {
      watches.close();
      ready.ifPresent(this::tearDown);
    }
    if (refusal == null || recorded) {
      all.accept(new Entry.End(List.copyOf(events)));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (refusal != null) {
      throw refusal;
    }
    return ledger.result();
  }

  /** Ends the run early and in good order. Any thread may call it, at any time. */
  public synchronized void stop(Event why) {
    if (stopped == null) {
      stopped = why;
      events.add(why);
      Optional.ofNullable(current).ifPresent(phase -> phase.stop(why));
    }
  }

  /**
   * Holds one scenario of the current phase at another level, in users or arrivals per second, from
   * an interval's edge within two seconds. Any thread may call it.
   *
   * @param scenario its place in the plan, from 0
   */
  public void steer(int scenario, double level) {
    steering.ask(scenario, level);
  }

  /** The result if the run were killed now. Any thread may ask. */
  public Result soFar() {
    return ledger.result();
  }

  /** The users of the current phase, or of the last. */
  public List<UserStatus> users() {
    Nodes others = nodes;
    return others != null
        ? others.users()
        : users.stream()
            .map(Worker::status)
            .sorted(Comparator.comparingInt(UserStatus::id))
            .toList();
  }

  private void direct(Plan whole, Watches watches, Consumer<Entry> history) {
    Optional.ofNullable(nodes)
        .ifPresent(others -> others.enlist(whole, rowsTaken(), tracer != null));
    while (stopped == null && !over) {
      List<Result> done = ledger.phases();
      Optional<Plan> next = plan.director().next(whole, done);
      if (next.isEmpty() || (recorded && !rest(next.get().rest()))) {
        return;
      }
      Phase phase = open(next.get(), share, true);
      users = phase.workers;
      List<Lookout> lookouts =
          Stream.<Lookout>concat(
                  next.get().abortRules().stream().map(Tripwire::new),
                  next.get().option(Lookout.Posted.class).map(it -> it.lookouts().get()).stream())
              .toList();
      Consumer<Entry> watched =
          entry -> {
            recorded = true;
            history.accept(entry);
            if (entry instanceof Interval interval) {
              over |= interval.events().stream().anyMatch(Event::endsTheRun);
              if (phase.term.now() < phase.term.loadEnd()) {
                lookouts.forEach(lookout -> lookout.check(interval).ifPresent(phase::stop));
              }
            }
          };
      if (nodes == null) {
        run(phase, watches, watched);
      } else {
        new Conductor(phase, steering, watches, nodes, this::interrupt)
            .run(done.isEmpty() ? null : done.getLast(), watched);
        keepRefusal(phase);
      }
      List<Event> unsent = phase.takeEvents();
      events.addAll(unsent);
      over |= unsent.stream().anyMatch(Event::endsTheRun);
      phase.exhaustion().ifPresent(spent -> noteWhatIsUndone(spent, whole));
    }
  }

  /** Only a plain run can end early and still answer its question. */
  private void noteWhatIsUndone(Event spent, Plan whole) {
    boolean plain = plan.kind().name().equals(Kind.RUN.name());
    if (!plain || plan.director().next(whole, ledger.phases()).isPresent()) {
      String undone = plain ? "the next phase" : "the rest of the " + plan.kind().name() + " test";
      events.add(new Event(spent.kind(), spent.sentence(), Map.of(Event.UNDONE, undone)));
    }
  }

  private Map<String, Long> rowsTaken() {
    Map<String, Long> taken = new LinkedHashMap<>();
    dealers.forEach((feed, dealer) -> taken.put(feed, dealer.dealt()));
    return taken;
  }

  /** Sends nothing for a while, and says whether the run is still on. */
  private boolean rest(Duration time) {
    long until = machine.now() + time.toNanos();
    while (stopped == null && machine.now() < until) {
      machine.parkUntil(Math.min(until, machine.now() + NAP));
      if (Thread.interrupted()) {
        interrupt();
      }
    }
    return stopped == null;
  }

  private void interrupt() {
    interrupted = true;
    stop(new Event(Event.Kind.INTERRUPTED, "The run was interrupted."));
  }

  /** The plan with the set-up's values as settings, unless the set-up failed. */
  private Optional<Plan> setUp() {
    if (plan.setup().isEmpty()) {
      return Optional.of(plan);
    }
    AtomicReference<Plan> ready = new AtomicReference<>(plan);
    Optional<String> trouble =
        errand(
            plan,
            "set-up",
            true,
            user ->
                plan.setup()
                    .orElseThrow()
                    .run(user)
                    .forEach((name, value) -> ready.updateAndGet(p -> p.set(name, value))));
    if (trouble.isPresent() && stopped == null) {
      events.add(Event.fault(trouble.get() + " No load was sent."));
    }
    return trouble.isPresent() ? Optional.empty() : Optional.ofNullable(ready.get());
  }

  private void tearDown(Plan whole) {
    // A new map, since users that are stuck may still draw from the old one.
    dealers = new LinkedHashMap<>(dealers);
    dealers.replaceAll(
        (feed, dealer) ->
            dealer.forTeardown(Optional.ofNullable(nodes).flatMap(all -> all.unusedRow(feed))));
    whole
        .teardown()
        .flatMap(work -> errand(whole, "tear-down", false, work))
        .ifPresent(trouble -> events.add(Event.note(trouble)));
  }

  /** Runs something once as a user, outside the figures, and says what went wrong if it failed. */
  private Optional<String> errand(Plan whole, String name, boolean skipIfStopped, Scenario work) {
    Plan.Part part = new Plan.Part(name, () -> work, ERRAND);
    Phase phase = open(whole.parts(List.of(part)).withoutRules(), Share.WHOLE, skipIfStopped);
    Ledger own = new Ledger();
    run(phase, new Watches(List.of(), plan, machine), own);
    own.accept(new Entry.End(phase.takeEvents()));
    Result result = own.result();
    if (result.iterations().ok() > 0) {
      return Optional.empty();
    }
    return Optional.of(
        result.errors().stream()
            .findFirst()
            .map(
                error ->
                    "The %s failed%s: %s: %s."
                        .formatted(
                            name,
                            error.step().equals(name) ? "" : " in '" + error.step() + "'",
                            error.kind(),
                            error.sample()))
            .orElse("The %s did not finish. %s".formatted(name, result.reason())));
  }

  private synchronized Phase open(Plan part, Share of, boolean skipIfStopped) {
    Phase phase = new Phase(part, of, machine, dealers, tracer);
    current = phase;
    steering = new Steering(part.parts());
    if (skipIfStopped && stopped != null) {
      phase.stop(stopped);
    }
    return phase;
  }

  private void run(Phase phase, Watches watches, Consumer<Entry> history) {
    new Engine(phase, steering, watches, Cues.ALONE, this::interrupt).run(history);
    keepRefusal(phase);
  }

  private void keepRefusal(Phase phase) {
    if (refusal == null) {
      refusal = phase.refusal().orElse(null);
    }
  }
}
