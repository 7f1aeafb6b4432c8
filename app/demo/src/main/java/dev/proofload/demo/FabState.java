package dev.proofload.demo;

import dev.proofload.demo.Fab.Counts;
import dev.proofload.demo.Fab.Routing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The wafers in the {@link Fab}, and the moves that they may make. */
final class FabState {
  private enum State {
    Queued,
    Dispatched,
    InProcess,
    Processed,
    Terminated
  }

  /** {@code place} is an index into the routing's steps. */
  private record Wafer(int place, State state, boolean defect) {
    Wafer to(State next) {
      return new Wafer(place, next, false);
    }
  }

  private final Routing routing;
  private final Map<String, Wafer> wafers = new HashMap<>();
  private final Map<String, Long> moves = new HashMap<>();
  private final Map<String, Long> defective = new HashMap<>();
  private long created;
  private long illegal;

  FabState(Routing routing) {
    this.routing = routing;
  }

  synchronized Counts counts() {
    return new Counts(
        created, created - wafers.size(), illegal, new TreeMap<>(moves), new TreeMap<>(defective));
  }

  synchronized Mes.Wafer create() {
    return store("W" + ++created, new Wafer(0, State.Queued, false));
  }

  /** The machines to which a wafer may be dispatched. */
  synchronized List<String> machines(String id) {
    Wafer wafer = wafers.get(id);
    return wafer == null ? List.of() : List.of(machine(wafer));
  }

  /** Makes a move, unless it is illegal. */
  synchronized Optional<Mes.Wafer> move(String id, String action, String machine) {
    Wafer wafer = wafers.get(id);
    Optional<Wafer> moved = wafer == null ? Optional.empty() : nextState(wafer, action, machine);
    if (wafer == null || moved.isEmpty()) {
      illegal++;
      return Optional.empty();
    }
    moves.merge(step(wafer) + " " + action, 1L, Long::sum);
    if (wafer.defect() && action.equals("track-out")) {
      defective.merge(step(wafer), 1L, Long::sum);
    }
    return Optional.of(store(id, moved.get()));
  }

  private Optional<Wafer> nextState(Wafer wafer, String action, String machine) {
    boolean last = wafer.place() == routing.steps().size() - 1;
    Wafer onward = new Wafer(wafer.place() + 1, State.Queued, false);
    return Optional.ofNullable(
        switch (wafer.state() + " " + action) {
          case "Queued dispatch" ->
              machine.equals(machine(wafer)) ? wafer.to(State.Dispatched) : null;
          case "Queued skip" -> step(wafer).equals("Step4") && !last ? onward : null;
          case "Dispatched track-in" -> wafer.to(State.InProcess);
          case "InProcess abort" -> wafer.to(State.Dispatched);
          case "InProcess report-defect" -> new Wafer(wafer.place(), State.InProcess, true);
          case "InProcess track-out" ->
              wafer.defect()
                  ? new Wafer(routing.steps().indexOf(routing.rework()), State.Queued, false)
                  : wafer.to(State.Processed);
          case "Processed move-next" -> last ? null : onward;
          case "Processed terminate" -> last ? wafer.to(State.Terminated) : null;
          default -> null;
        });
  }

  private Mes.Wafer store(String id, Wafer wafer) {
    if (wafer.state() == State.Terminated) {
      wafers.remove(id);
    } else {
      wafers.put(id, wafer);
    }
    return new Mes.Wafer(id, "SimpleFlow\\" + step(wafer), wafer.state().name());
  }

  private String step(Wafer wafer) {
    return "Step" + routing.steps().get(wafer.place());
  }

  private String machine(Wafer wafer) {
    return "Machine" + routing.steps().get(wafer.place());
  }
}
