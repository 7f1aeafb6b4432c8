package dev.proofload.engine;

import dev.proofload.Feed;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.LoadShare;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.distributed.NodeRows;
import dev.proofload.distributed.RowRange;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.executor.VirtualUser;
import dev.proofload.engine.phase.FeedCursor;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.runtime.RealMachine;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.UniqueNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in a run: one share of each phase, under a coordinator's control. It has its own
 * copy of the plan, whose director picks the same phases from the same results. Set-up, tear-down,
 * rules and the probes on the target are the coordinator's.
 */
public final class NodeRunner {
  /** The most users that all nodes together list. */
  private static final int MAX_LISTED_USERS = 10_000;

  private final Machine machine;
  private final Consumer<NodeMessage> coordinator;
  private final Map<String, FeedCursor> cursors = new LinkedHashMap<>();
  private final Map<String, NodeRows> rowsByFeed = new HashMap<>();
  private final List<Result> done = new ArrayList<>();
  private final Queue<NodePhase> pendingPhases = new ConcurrentLinkedQueue<>();
  private volatile Plan plan;
  private LoadShare share = LoadShare.WHOLE;
  private @Nullable Consumer<String> tracer;
  private volatile @Nullable NodePhase current;
  private volatile @Nullable Thread runnerThread;
  private volatile boolean released;

  /** {@code coordinator} is called from any thread, and must keep the order and never block. */
  public NodeRunner(Plan plan, Consumer<NodeMessage> coordinator) {
    this(plan, coordinator, new RealMachine());
  }

  NodeRunner(Plan plan, Consumer<NodeMessage> coordinator, Machine machine) {
    this.plan = plan;
    this.coordinator = coordinator;
    this.machine = machine;
  }

  /** Runs the phases that the coordinator opens, until {@link #release} is called. */
  public void serve() {
    runnerThread = Thread.currentThread();
    ProbeGroup probeGroup =
        new ProbeGroup(
            plan.probes().stream().filter(probe -> !ProbeGroup.onTarget(probe)).toList(),
            plan,
            machine);
    try {
      probeGroup.open(() -> released);
      while (!released) {
        NodePhase nodePhase = pendingPhases.poll();
        if (nodePhase == null) {
          LockSupport.park();
        } else {
          nodePhase.run(probeGroup);
        }
      }
    } finally {
      probeGroup.close();
    }
  }

  /** The run is over, or its coordinator is gone. Any load stops. */
  public void release() {
    released = true;
    Optional.ofNullable(current).ifPresent(NodePhase::allowStop);
    LockSupport.unpark(runnerThread);
  }

  /** One thread delivers all messages, and no message blocks it. */
  public void onMessage(CoordinatorMessage message) {
    switch (message) {
      case CoordinatorMessage.Enlist config -> configure(config);
      case CoordinatorMessage.Open open -> open(open.previous());
      case CoordinatorMessage.Spare spare -> rowsOf(spare.feed()).giveUpHalf();
      case CoordinatorMessage.Grant grant -> rowsOf(grant.feed()).grant(grant.rows());
      case CoordinatorMessage.Go go -> currentPhase().start = machine.now() + go.in();
      case CoordinatorMessage.Steer change -> currentPhase().loadController.addTimedChange(change);
      case CoordinatorMessage.Stop stop -> currentPhase().phase.earlyEnd.stop(stop.why());
      case CoordinatorMessage.Gauges seen -> currentPhase().phase.coordinatorGauges = seen.gauges();
      case CoordinatorMessage.Dismiss ignored -> currentPhase().allowStop();
      case CoordinatorMessage.ListUsers ignored -> currentPhase().listUsers();
    }
    LockSupport.unpark(runnerThread);
  }

  private void configure(CoordinatorMessage.Enlist config) {
    share = config.share();
    plan = (config.single() ? Run.tryPlan(plan) : plan).seed(config.seed());
    tracer = config.single() ? lines -> coordinator.accept(new NodeMessage.Traced(lines)) : null;
    config.settings().forEach((name, value) -> plan = plan.set(name, value));
    UniqueNumbers.continueFrom(config.unique());
    plan.feeds()
        .forEach(
            (name, feed) -> {
              long taken = config.rowsTaken().getOrDefault(name, 0L);
              if (feed.order() == Feed.Order.ONCE) {
                rowsByFeed.put(
                    name, new NodeRows(name, RowRange.of(share, taken, feed.size()), coordinator));
              }
              cursors.put(name, new FeedCursor(name, feed, share, taken, rowsByFeed.get(name)));
            });
  }

  private void open(@Nullable Result previous) {
    Optional.ofNullable(previous).ifPresent(done::add);
    // With no phase of its own it offers the whole plan, which the coordinator then refuses.
    Plan next = PhaseDirector.of(plan).next(plan, List.copyOf(done)).orElse(plan);
    NodePhase nodePhase = new NodePhase(new RunningPhase(next, share, machine, cursors, tracer));
    current = nodePhase;
    pendingPhases.add(nodePhase);
  }

  private NodePhase currentPhase() {
    return Objects.requireNonNull(current);
  }

  private NodeRows rowsOf(String feed) {
    return Objects.requireNonNull(rowsByFeed.get(feed));
  }

  /** One phase. */
  private final class NodePhase implements NodeSync {
    final RunningPhase phase;
    final LoadController loadController;
    private final PhaseUsers users = new PhaseUsers();
    volatile long start = ProtocolContext.NEVER;
    private volatile boolean mayStop;
    private @Nullable PhaseOutline outline;
    private @Nullable Interval last;
    private final List<Event> lateEvents = new ArrayList<>();

    NodePhase(RunningPhase phase) {
      this.phase = phase;
      loadController = new LoadController(phase.plan.parts());
      phase.probeStillCounting =
          plan.probes().stream().anyMatch(probe -> probe.patience().isPositive());
      phase.earlyEnd.whenStopped(why -> coordinator.accept(new NodeMessage.Stopped(why)));
    }

    void run(ProbeGroup probeGroup) {
      new PhaseRunner(phase, users, loadController, probeGroup, this, NodeRunner.this::release)
          .run(this::record);
      lateEvents.addAll(phase.events.take());
      listUsers();
      rowsByFeed.values().forEach(NodeRows::reportUnused);
      coordinator.accept(
          new NodeMessage.Ended(
              lateEvents, phase.earlyEnd.refusal().map(Throwable::getMessage).orElse(null)));
    }

    private void record(HistoryEntry entry) {
      if (entry instanceof PhaseOutline ready) {
        outline = ready;
      } else if (entry instanceof Interval interval && last == null) {
        coordinator.accept(new NodeMessage.Figures(interval, false));
      } else if (entry instanceof Interval interval && last != null) {
        lateEvents.addAll(
            interval.events().subList(last.events().size(), interval.events().size()));
      }
    }

    @Override
    public long awaitStart(Runnable waitBriefly) {
      coordinator.accept(new NodeMessage.Ready(Objects.requireNonNull(outline)));
      while (start == ProtocolContext.NEVER && !phase.times.cancelled()) {
        waitBriefly.run();
      }
      return start;
    }

    @Override
    public void awaitStop(Interval last, Runnable waitBriefly) {
      this.last = last;
      coordinator.accept(new NodeMessage.Figures(last, true));
      while (!mayStop) {
        waitBriefly.run();
      }
    }

    void allowStop() {
      mayStop = true;
      phase.times.halt();
      phase.threads.wakeAll();
    }

    void listUsers() {
      coordinator.accept(
          new NodeMessage.Users(
              users.all.stream()
                  .limit(MAX_LISTED_USERS / share.count())
                  .map(VirtualUser::status)
                  .toList()));
    }
  }
}
