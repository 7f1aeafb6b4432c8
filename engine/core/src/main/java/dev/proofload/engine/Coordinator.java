package dev.proofload.engine;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.IntervalMerger;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.executor.StartBarrier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.text.Numbers;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the {@link PhaseRunner} when nodes run a phase, and emits the same entries. Its own copy
 * of the phase has no users: it serves the probes on the target, live load changes, and reasons to
 * stop.
 */
final class Coordinator {
  private static final long POLL_NANOS = 50_000_000;

  /** Time for a message to reach every node before it takes effect. */
  private static final long MESSAGE_LEAD_NANOS = 300_000_000;

  private final RunningPhase phase;
  private final LoadController loadController;
  private final ProbeGroup probeGroup;
  private final NodeGroup nodes;
  private final Runnable onInterrupt;
  private final IntervalMerger merger;
  private final BitSet ready = new BitSet();
  private final BitSet ended = new BitSet();
  private List<String> scenarios = List.of();

  Coordinator(
      RunningPhase phase,
      LoadController loadController,
      ProbeGroup probeGroup,
      NodeGroup nodes,
      Runnable onInterrupt) {
    this.phase = phase;
    this.loadController = loadController;
    this.probeGroup = probeGroup;
    this.nodes = nodes;
    this.onInterrupt = onInterrupt;
    merger = new IntervalMerger(nodes.names, phase.plan.probes());
  }

  /** {@code previous} is the result of the phase before. */
  void run(@Nullable Result previous, Consumer<HistoryEntry> history) {
    nodes.sendAll(new CoordinatorMessage.Open(previous));
    phase.earlyEnd.whenStopped(
        why -> {
          merger.markReported(why);
          nodes.sendAll(new CoordinatorMessage.Stop(why));
        });
    Optional<Supplier<Interval>> last;
    try {
      await(() -> ready.cardinality() == nodes.names.size() || phase.times.cancelled());
      last = phase.times.cancelled() ? Optional.empty() : runLoad(history);
    } finally {
      probeGroup.finish();
      nodes.sendAll(new CoordinatorMessage.Dismiss());
      await(() -> ended.cardinality() == nodes.names.size());
    }
    last.map(Supplier::get).ifPresent(history);
  }

  /** Returns the last interval, which is built later to include the events of stopping users. */
  private Optional<Supplier<Interval>> runLoad(Consumer<HistoryEntry> history) {
    history.accept(PhaseOutline.of(phase.plan, scenarios));
    probeGroup.takeFirstSamples(phase);
    IntervalBuilder intervalBuilder = new IntervalBuilder(phase, new PhaseUsers(), probeGroup);
    if (!begin()) {
      return Optional.empty();
    }
    probeGroup.begin();
    while (!merger.drained()) {
      Optional<Interval> merged = merger.poll();
      if (merged.isEmpty()) {
        loadController
            .apply(phase, scenarios, MESSAGE_LEAD_NANOS, this::changeLoad)
            .ifPresent(history);
        pollMessage();
      } else if (merger.drained()) {
        return Optional.of(() -> intervalBuilder.completed(merged.get(), NEVER));
      } else {
        Interval interval = intervalBuilder.completed(merged.get(), end(merged.get()));
        history.accept(interval);
        updateNodes(interval);
      }
    }
    return Optional.empty();
  }

  /** Each node is told how long is left, so only the network's delay separates their starts. */
  private boolean begin() {
    int users =
        phase.plan.parts().stream().mapToInt(part -> PhaseUsers.initialUsers(part.load())).sum();
    long start =
        phase.machine.now()
            + MESSAGE_LEAD_NANOS
            + StartBarrier.leadNanos(users / nodes.names.size());
    if (!phase.times.begin(start)) {
      return false;
    }
    for (int node = 0; node < nodes.names.size(); node++) {
      nodes.transport.send(node, new CoordinatorMessage.Go(start - phase.machine.now()));
    }
    return true;
  }

  private static long end(Interval interval) {
    return Math.round((interval.start() + interval.seconds()) * 1e9);
  }

  private void changeLoad(CoordinatorMessage.Steer change, Load load) {
    phase.profiles.set(change.scenario(), new LoadProfile(load));
    nodes.sendAll(change);
  }

  private void updateNodes(Interval interval) {
    if (nodes.usersWanted.getAndSet(false)) {
      nodes.sendAll(new CoordinatorMessage.ListUsers());
    }
    List<Probe> probes = phase.plan.probes();
    List<String> own = probes.stream().filter(ProbeGroup::onTarget).map(Probe::name).toList();
    // A probe on the nodes may read the coordinator's gauges, as a soak's does.
    if (!own.isEmpty() && own.size() < probes.size()) {
      Map<String, Double> gauges = new HashMap<>(interval.gauges());
      gauges.keySet().removeIf(key -> !own.contains(GaugeKey.probeOf(key)));
      nodes.sendAll(new CoordinatorMessage.Gauges(gauges));
    }
  }

  private void await(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      pollMessage();
    }
  }

  /** Handles one message from a node, or waits briefly for one. */
  private void pollMessage() {
    NodeGroup.Received received = nodes.poll();
    if (Thread.interrupted()) {
      onInterrupt.run();
    }
    if (received == null) {
      phase.machine.parkUntil(phase.machine.now() + POLL_NANOS);
    } else {
      onMessage(received.node(), received.report());
    }
  }

  private void onMessage(int node, NodeMessage report) {
    switch (report) {
      case NodeMessage.Ready(PhaseOutline outline) -> onReady(node, outline);
      case NodeMessage.Figures(Interval interval, boolean last) -> {
        merger.add(node, interval);
        if (last) {
          merger.finish(node);
        }
      }
      case NodeMessage.Stopped(Event why) -> merger.eventIfNew(node, why).ifPresent(this::stop);
      case NodeMessage.Ended end -> {
        end.events().forEach(event -> merger.eventIfNew(node, event).ifPresent(phase.events::add));
        Optional.ofNullable(end.refusal()).map(BadInput::new).ifPresent(phase.earlyEnd::refuse);
        merger.finish(node);
        ended.set(node);
      }
      case NodeMessage.Traced(String lines) ->
          Optional.ofNullable(phase.tracer).ifPresent(tracer -> tracer.accept(lines));
      case NodeMessage.Lost(String why) -> onLost(node, why);
      default -> {}
    }
  }

  /** A node picks the phase from its own copy of the plan, which must give the same. */
  private void onReady(int node, PhaseOutline outline) {
    List<String> named =
        outline.scenarios().stream().map(PhaseOutline.ScenarioOutline::name).toList();
    if (named.size() != phase.plan.parts().size()
        || !outline.equals(PhaseOutline.of(phase.plan, named))) {
      stop(
          Event.fault(
              ("Node %s built another load from the plan (%s). Keep a plan's load free of the"
                      + " clock, of chance and of the machine. No load was sent.")
                  .formatted(nodes.names.get(node), outline.describe())));
    }
    // The first share has a user of each scenario, and so knows their names.
    scenarios = node == 0 ? named : scenarios;
    ready.set(node);
  }

  private void onLost(int node, String why) {
    String when =
        phase.times.begun()
            ? "after " + Numbers.count(Math.max(0, phase.times.now()) / 1_000_000_000) + " s"
            : "before the load";
    stop(Event.fault("Node %s was lost %s: %s.".formatted(nodes.names.get(node), when, why)));
    merger.markLost(node);
    ended.set(node);
  }

  /** A phase keeps only its first fault, but each node's fault is reported. */
  private void stop(Event why) {
    if (!phase.earlyEnd.stop(why) && why.kind() == Event.Kind.FAULT) {
      phase.events.add(why.sentence(), () -> why);
    }
  }
}
