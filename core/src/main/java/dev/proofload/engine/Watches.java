package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.figures.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A run's probes, as the thread that writes intervals sees them. Every wait here is bounded. */
final class Watches {
  private static final long NAP = 2_000_000;
  private static final long TO_OPEN = 20_000_000_000L;
  private static final long TO_PRIME = 2_000_000_000;
  private static final long TO_FINISH = 500_000_000;
  private static final long SLOW = 5_000_000_000L;

  private final Machine machine;
  private final List<Watch> watches;
  private final Map<Watch, Watch.Shift> shifts = new LinkedHashMap<>();

  Watches(List<Probe> probes, Plan plan, Machine machine) {
    this.machine = machine;
    watches = probes.stream().map(probe -> new Watch(probe, plan, machine)).toList();
  }

  static boolean onTarget(Probe probe) {
    return probe.place() == Probe.Place.COORDINATOR;
  }

  /** Opens them all at once, and refuses the run if one is not there. */
  void open(BooleanSupplier stopped) {
    watches.forEach(Watch::start);
    await(
        () ->
            stopped.getAsBoolean()
                || watches.stream().allMatch(Watch::open)
                || watches.stream().anyMatch(watch -> watch.refusal() != null),
        TO_OPEN);
    for (Watch watch : watches) {
      if (watch.refusal() != null) {
        throw new BadInput(watch.whyNot());
      }
    }
    for (Watch watch : watches) {
      if (!watch.open() && !stopped.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
        throw new BadInput(
            "Cannot watch %s: no answer within %s s. Check that it is there, or drop the probe."
                .formatted(watch.probe.name(), TO_OPEN / 1_000_000_000));
      }
    }
  }

  /** Takes the samples that come before a phase's load. */
  void prime(Phase phase) {
    phase.counting |= watches.stream().anyMatch(watch -> watch.probe.patience().isPositive());
    watches.forEach(watch -> shifts.put(watch, watch.follow(phase)));
    await(() -> shifts.values().stream().allMatch(shift -> shift.primed), TO_PRIME);
    bePatient(shift -> shift.primed, "before");
  }

  /** The load has begun. */
  void begin() {
    watches.forEach(Watch::wake);
  }

  /** The samples that began before a time and have ended by now. */
  List<Watch.Sample> take(long until) {
    List<Watch.Sample> taken = new ArrayList<>();
    shifts.forEach(
        (watch, shift) -> {
          while (!shift.samples.isEmpty() && shift.samples.element().at() < until) {
            taken.add(shift.samples.remove());
          }
          if (watch.busyFor() > SLOW) {
            String note =
                "The probe %s took over %s s to answer, so its gauges have gaps."
                    .formatted(watch.probe.name(), SLOW / 1_000_000_000);
            shift.phase.tell("slow " + watch.probe.name(), () -> Event.note(note));
          }
        });
    return taken;
  }

  /** Asks for the last samples of a phase, and waits a moment for probes that keep up. */
  void finish() {
    shifts.values().forEach(shift -> shift.over = true);
    watches.forEach(Watch::wake);
    await(
        () ->
            shifts.entrySet().stream()
                .allMatch(e -> e.getValue().done || e.getKey().busyFor() > TO_FINISH),
        TO_FINISH);
    bePatient(shift -> shift.done || !shift.phase.term.begun(), "after");
    shifts.values().forEach(shift -> shift.done = true);
  }

  /** Waits longer for the probes that count, and says so if one still has not answered. */
  private void bePatient(Predicate<Watch.Shift> answered, String when) {
    shifts.forEach(
        (watch, shift) -> {
          long patience = watch.probe.patience().toNanos();
          await(() -> answered.test(shift), patience);
          if (patience > 0 && !answered.test(shift)) {
            String note =
                "The probe %s did not answer %s the load, so its counts are too low."
                    .formatted(watch.probe.name(), when);
            shift.phase.tell(note, () -> Event.note(note));
          }
        });
  }

  void close() {
    List<Watch> idle = watches.stream().filter(w -> w.open() && w.busyFor() == 0).toList();
    watches.forEach(Watch::close);
    await(() -> idle.stream().noneMatch(Watch::alive), TO_FINISH);
  }

  private void await(BooleanSupplier done, long limit) {
    long deadline = machine.now() + limit;
    while (!done.getAsBoolean()
        && machine.now() < deadline
        && !Thread.currentThread().isInterrupted()) {
      machine.parkUntil(machine.now() + NAP);
    }
  }
}
