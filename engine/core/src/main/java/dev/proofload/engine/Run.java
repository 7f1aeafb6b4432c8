package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.distributed.LoadShare;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.executor.VirtualUser;
import dev.proofload.engine.phase.FeedCursor;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.runtime.RealMachine;
import dev.proofload.engine.user.BranchCoverage;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.UserStatus;
import dev.proofload.rules.AbortRule;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.rules.Rule;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.RunKind;
import dev.proofload.spi.StopCondition;
import java.time.Duration;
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
  private static final Load ONE_ITERATION = Load.users(1, Duration.ofHours(1)).iterations(1);

  private static final long POLL_NANOS = 50_000_000;

  private final Plan plan;
  private final LoadShare share;
  private final Machine machine;
  private final @Nullable Consumer<String> tracer;
  private Map<String, FeedCursor> cursors = new LinkedHashMap<>();
  private final ResultAggregator aggregator = new ResultAggregator();

  /** What happened outside any phase. */
  private final List<Event> events = new CopyOnWriteArrayList<>();

  private volatile @Nullable RunningPhase current;
  private volatile LoadController loadController = new LoadController(List.of());
  private volatile PhaseUsers users = new PhaseUsers();
  private volatile @Nullable Event stopReason;
  private volatile @Nullable NodeGroup nodes;
  private @Nullable BadInput refusal;
  private boolean interrupted;
  private boolean finished;
  private boolean recorded;

  /** Checks the plan, and sends nothing yet. */
  public Run(Plan plan) {
    this(plan, LoadShare.WHOLE, new RealMachine(), null);
  }

  Run(Plan plan, LoadShare share, Machine machine, @Nullable Consumer<String> tracer) {
    PlanValidator.check(plan);
    this.plan = plan;
    this.share = share;
    this.machine = machine;
    this.tracer = tracer;
    plan.feeds().forEach((name, feed) -> cursors.put(name, new FeedCursor(name, feed, share)));
  }

  /**
   * Each scenario in turn, with one user and no think time: once, or until each branch of its mixes
   * has run. Only errors are judged.
   */
  public static Run forTry(Plan plan, Consumer<String> lines) {
    return new Run(tryPlan(plan), LoadShare.WHOLE, new RealMachine(), lines);
  }

  static Plan tryPlan(Plan plan) {
    PhaseDirector eachScenarioInTurn =
        (fullPlan, done) ->
            fullPlan.parts().stream()
                .skip(done.size())
                .findFirst()
                .map(List::of)
                .map(fullPlan::parts);
    return plan.parts(plan.parts().stream().map(BranchCoverage::coveringAll).toList())
        .load(load -> ONE_ITERATION)
        .withoutRules()
        .using(eachScenarioInTurn);
  }

  /** Makes nodes send the load, each with a {@link NodeRunner} for the same plan. Call it first. */
  public Run on(NodeTransport transport) {
    PlanValidator.checkShares(plan, transport.names().size());
    nodes = new NodeGroup(transport);
    return this;
  }

  /**
   * Runs to the end, once. Interrupting the calling thread is the same as {@link #stop}.
   *
   * @param history gets each entry on the calling thread
   */
  public Result execute(Consumer<HistoryEntry> history) {
    Consumer<HistoryEntry> all = aggregator.andThen(history);
    List<Probe> probes =
        plan.probes().stream()
            .filter(probe -> nodes == null || ProbeGroup.onTarget(probe))
            .toList();
    ProbeGroup probeGroup = new ProbeGroup(probes, plan, machine);
    Optional<Plan> ready = Optional.empty();
    try {
      probeGroup.open(() -> stopReason != null);
      ready = setUp();
      ready.ifPresent(fullPlan -> runPhases(fullPlan, probeGroup, all));
    } finally {
      probeGroup.close();
      ready.ifPresent(this::tearDown);
    }
    if (refusal == null || recorded) {
      all.accept(new HistoryEntry.End(List.copyOf(events)));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (refusal != null) {
      throw refusal;
    }
    return aggregator.result();
  }

  /** Stops the run early and gracefully. Any thread may call it, at any time. */
  public synchronized void stop(Event why) {
    if (stopReason == null) {
      stopReason = why;
      events.add(why);
      Optional.ofNullable(current).ifPresent(phase -> phase.earlyEnd.stop(why));
    }
  }

  /**
   * Holds one scenario of the current phase at another level, in users or arrivals per second, from
   * an interval's edge within two seconds. Any thread may call it.
   *
   * @param scenario its place in the plan, from 0
   */
  public void changeLoad(int scenario, double level) {
    loadController.requestChange(scenario, level);
  }

  /** The result if the run were killed now. Any thread may ask. */
  public Result resultSoFar() {
    return aggregator.result();
  }

  /** The users of the current phase, or of the last. */
  public List<UserStatus> users() {
    NodeGroup others = nodes;
    return others != null
        ? others.users()
        : users.all.stream()
            .map(VirtualUser::status)
            .sorted(Comparator.comparingInt(UserStatus::id))
            .toList();
  }

  private void runPhases(Plan fullPlan, ProbeGroup probeGroup, Consumer<HistoryEntry> history) {
    Optional.ofNullable(nodes)
        .ifPresent(others -> others.assignShares(fullPlan, rowsTaken(), tracer != null));
    while (stopReason == null && !finished) {
      List<Result> done = aggregator.phases();
      Optional<Plan> next = PhaseDirector.of(plan).next(fullPlan, done);
      if (next.isEmpty() || (recorded && !rest(next.get().rest()))) {
        return;
      }
      RunningPhase phase = openPhase(next.get(), share, true);
      users = new PhaseUsers();
      List<StopCondition> stopConditions =
          Stream.<StopCondition>concat(
                  next.get().abortRules().stream().map(Rule::parse).map(AbortRule::new),
                  next
                      .get()
                      .option(StopCondition.Factory.class)
                      .map(it -> it.supplier().get())
                      .stream())
              .toList();
      Consumer<HistoryEntry> watched =
          entry -> {
            recorded = true;
            history.accept(entry);
            if (entry instanceof Interval interval) {
              finished |= interval.events().stream().anyMatch(Event::endsTheRun);
              if (phase.times.now() < phase.times.loadEnd()) {
                stopConditions.forEach(
                    stopCondition -> stopCondition.check(interval).ifPresent(phase.earlyEnd::stop));
              }
            }
          };
      if (nodes == null) {
        runPhase(phase, users, probeGroup, watched);
      } else {
        new Coordinator(phase, loadController, probeGroup, nodes, this::interrupt)
            .run(done.isEmpty() ? null : done.getLast(), watched);
        keepRefusal(phase);
      }
      List<Event> unsent = phase.events.take();
      events.addAll(unsent);
      finished |= unsent.stream().anyMatch(Event::endsTheRun);
      phase.earlyEnd.exhaustion().ifPresent(exhausted -> noteSkippedPhases(exhausted, fullPlan));
    }
  }

  /** Only a plain run can end early and still answer its question. */
  private void noteSkippedPhases(Event exhausted, Plan fullPlan) {
    boolean plain = RunKind.of(plan).name().equals(RunKind.RUN.name());
    if (!plain || PhaseDirector.of(plan).next(fullPlan, aggregator.phases()).isPresent()) {
      String undone =
          plain ? "the next phase" : "the rest of the " + RunKind.of(plan).name() + " test";
      events.add(new Event(exhausted.kind(), exhausted.sentence(), Map.of(Event.UNDONE, undone)));
    }
  }

  private Map<String, Long> rowsTaken() {
    Map<String, Long> taken = new LinkedHashMap<>();
    cursors.forEach((feed, cursor) -> taken.put(feed, cursor.rowsTaken()));
    return taken;
  }

  /** Waits with no load, and returns whether the run is still going. */
  private boolean rest(Duration time) {
    long until = machine.now() + time.toNanos();
    while (stopReason == null && machine.now() < until) {
      machine.parkUntil(Math.min(until, machine.now() + POLL_NANOS));
      if (Thread.interrupted()) {
        interrupt();
      }
    }
    return stopReason == null;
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
    Optional<String> problem =
        runOnce(
            plan,
            "set-up",
            true,
            user ->
                plan.setup()
                    .orElseThrow()
                    .run(user)
                    .forEach((name, value) -> ready.updateAndGet(p -> p.set(name, value))));
    if (problem.isPresent() && stopReason == null) {
      events.add(Event.fault(problem.get() + " No load was sent."));
    }
    return problem.isPresent() ? Optional.empty() : Optional.ofNullable(ready.get());
  }

  private void tearDown(Plan fullPlan) {
    // A new map, since users that are stuck may still draw from the old one.
    cursors = new LinkedHashMap<>(cursors);
    cursors.replaceAll(
        (feed, cursor) ->
            cursor.forTeardown(Optional.ofNullable(nodes).flatMap(all -> all.unusedRow(feed))));
    fullPlan
        .teardown()
        .flatMap(work -> runOnce(fullPlan, "tear-down", false, work))
        .ifPresent(problem -> events.add(Event.note(problem)));
  }

  /**
   * Runs something once as a user, outside the metrics, and returns what went wrong if it failed.
   */
  private Optional<String> runOnce(
      Plan fullPlan, String name, boolean skipIfStopped, Scenario work) {
    Plan.Part part = new Plan.Part(name, () -> work, ONE_ITERATION);
    RunningPhase phase =
        openPhase(fullPlan.parts(List.of(part)).withoutRules(), LoadShare.WHOLE, skipIfStopped);
    ResultAggregator own = new ResultAggregator();
    runPhase(phase, new PhaseUsers(), new ProbeGroup(List.of(), plan, machine), own);
    own.accept(new HistoryEntry.End(phase.events.take()));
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

  private synchronized RunningPhase openPhase(Plan part, LoadShare of, boolean skipIfStopped) {
    RunningPhase phase = new RunningPhase(part, of, machine, cursors, tracer);
    current = phase;
    loadController = new LoadController(part.parts());
    if (skipIfStopped && stopReason != null) {
      phase.earlyEnd.stop(stopReason);
    }
    return phase;
  }

  private void runPhase(
      RunningPhase phase,
      PhaseUsers started,
      ProbeGroup probeGroup,
      Consumer<HistoryEntry> history) {
    new PhaseRunner(phase, started, loadController, probeGroup, NodeSync.NONE, this::interrupt)
        .run(history);
    keepRefusal(phase);
  }

  private void keepRefusal(RunningPhase phase) {
    if (refusal == null) {
      refusal = phase.earlyEnd.refusal().orElse(null);
    }
  }
}
