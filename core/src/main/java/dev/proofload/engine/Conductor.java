package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Interval;
import dev.proofload.Load;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Outline;
import dev.proofload.fleet.Merger;
import dev.proofload.fleet.Order;
import dev.proofload.fleet.Report;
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
 * Stands in for the {@link Engine} when nodes run a phase, and emits the same entries. Its own copy
 * of the phase has no users: it serves the probes on the target, steering, and reasons to stop.
 */
final class Conductor {
  private static final long NAP = 50_000_000;

  /** Time for an order to reach every node before it takes effect. */
  private static final long NOTICE = 300_000_000;

  private final Phase phase;
  private final Steering steering;
  private final Watches watches;
  private final Nodes nodes;
  private final Runnable onInterrupt;
  private final Merger merger;
  private final BitSet ready = new BitSet();
  private final BitSet ended = new BitSet();
  private List<String> scenarios = List.of();

  Conductor(Phase phase, Steering steering, Watches watches, Nodes nodes, Runnable onInterrupt) {
    this.phase = phase;
    this.steering = steering;
    this.watches = watches;
    this.nodes = nodes;
    this.onInterrupt = onInterrupt;
    merger = new Merger(nodes.names, phase.plan.probes());
  }

  /** {@code previous} is the result of the phase before. */
  void run(@Nullable Result previous, Consumer<Entry> history) {
    nodes.sendAll(new Order.Open(previous));
    phase.whenStopped(
        why -> {
          merger.know(why);
          nodes.sendAll(new Order.Stop(why));
        });
    Optional<Supplier<Interval>> last;
    try {
      await(() -> ready.cardinality() == nodes.names.size() || phase.term.calledOff());
      last = phase.term.calledOff() ? Optional.empty() : load(history);
    } finally {
      watches.finish();
      nodes.sendAll(new Order.Dismiss());
      await(() -> ended.cardinality() == nodes.names.size());
    }
    last.map(Supplier::get).ifPresent(history);
  }

  /** Returns the last interval, which is held back for what happens as users stop. */
  private Optional<Supplier<Interval>> load(Consumer<Entry> history) {
    history.accept(Outline.of(phase.plan, scenarios));
    watches.prime(phase);
    Intervals intervals = new Intervals(phase, watches);
    if (!begin()) {
      return Optional.empty();
    }
    watches.begin();
    while (!merger.drained()) {
      Optional<Interval> merged = merger.poll();
      if (merged.isEmpty()) {
        steering.apply(phase, scenarios, NOTICE, this::steer).ifPresent(history);
        listen();
      } else if (merger.drained()) {
        return Optional.of(() -> intervals.completed(merged.get(), NEVER));
      } else {
        Interval interval = intervals.completed(merged.get(), end(merged.get()));
        history.accept(interval);
        keepInformed(interval);
      }
    }
    return Optional.empty();
  }

  /** Each node is told how long is left, so only the network's delay separates their starts. */
  private boolean begin() {
    int users = phase.plan.parts().stream().mapToInt(part -> Phase.starters(part.load())).sum();
    long start = phase.machine.now() + NOTICE + Barrier.lead(users / nodes.names.size());
    if (!phase.term.begin(start)) {
      return false;
    }
    for (int node = 0; node < nodes.names.size(); node++) {
      nodes.fleet.send(node, new Order.Go(start - phase.machine.now()));
    }
    return true;
  }

  private static long end(Interval interval) {
    return Math.round((interval.start() + interval.seconds()) * 1e9);
  }

  private void steer(Order.Steer change, Load load) {
    phase.timelines.set(change.scenario(), new Timeline(load));
    nodes.sendAll(change);
  }

  private void keepInformed(Interval interval) {
    if (nodes.usersWanted.getAndSet(false)) {
      nodes.sendAll(new Order.ListUsers());
    }
    List<Probe> probes = phase.plan.probes();
    List<String> own = probes.stream().filter(Watches::onTarget).map(Probe::name).toList();
    // A probe on the nodes may watch over what the others see, as a soak's does.
    if (!own.isEmpty() && own.size() < probes.size()) {
      Map<String, Double> gauges = new HashMap<>(interval.gauges());
      gauges.keySet().removeIf(key -> !own.contains(GaugeKey.probeOf(key)));
      nodes.sendAll(new Order.Gauges(gauges));
    }
  }

  private void await(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      listen();
    }
  }

  /** Takes one report, or waits a moment for one. */
  private void listen() {
    Nodes.Heard heard = nodes.poll();
    if (Thread.interrupted()) {
      onInterrupt.run();
    }
    if (heard == null) {
      phase.machine.parkUntil(phase.machine.now() + NAP);
    } else {
      hear(heard.node(), heard.report());
    }
  }

  private void hear(int node, Report report) {
    switch (report) {
      case Report.Ready(Outline outline) -> admit(node, outline);
      case Report.Figures(Interval interval, boolean last) -> {
        merger.add(node, interval);
        if (last) {
          merger.finish(node);
        }
      }
      case Report.Stopped(Event why) -> merger.news(node, why).ifPresent(this::stop);
      case Report.Ended end -> {
        end.events().forEach(event -> merger.news(node, event).ifPresent(phase::tell));
        Optional.ofNullable(end.refusal()).map(BadInput::new).ifPresent(phase::refuse);
        merger.finish(node);
        ended.set(node);
      }
      case Report.Traced(String lines) ->
          Optional.ofNullable(phase.tracer).ifPresent(tracer -> tracer.accept(lines));
      case Report.Lost(String why) -> lose(node, why);
      default -> {}
    }
  }

  /** A node picks the phase from its own copy of the plan, which must give the same. */
  private void admit(int node, Outline outline) {
    List<String> named = outline.scenarios().stream().map(Outline.Part::name).toList();
    if (named.size() != phase.plan.parts().size()
        || !outline.equals(Outline.of(phase.plan, named))) {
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

  private void lose(int node, String why) {
    String when =
        phase.term.begun()
            ? "after " + Numbers.count(Math.max(0, phase.term.now()) / 1_000_000_000) + " s"
            : "before the load";
    stop(Event.fault("Node %s was lost %s: %s.".formatted(nodes.names.get(node), when, why)));
    merger.lose(node);
    ended.set(node);
  }

  /** Unlike one engine's users, each node that has a reason is heard. */
  private void stop(Event why) {
    if (!phase.stop(why) && why.kind() == Event.Kind.FAULT) {
      phase.tell(why.sentence(), () -> why);
    }
  }
}
