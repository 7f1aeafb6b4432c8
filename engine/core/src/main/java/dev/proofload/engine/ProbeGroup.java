package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.metrics.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A run's probes, as the thread that writes intervals sees them. Every wait here is bounded. */
final class ProbeGroup {
  private static final long POLL_NANOS = 2_000_000;
  private static final long OPEN_TIMEOUT_NANOS = 20_000_000_000L;
  private static final long FIRST_SAMPLE_TIMEOUT_NANOS = 2_000_000_000;
  private static final long LAST_SAMPLE_TIMEOUT_NANOS = 500_000_000;
  private static final long SLOW_SAMPLE_NANOS = 5_000_000_000L;

  private final Machine machine;
  private final List<ProbeRunner> runners;
  private final Map<ProbeRunner, ProbeRunner.PhaseSampling> samplings = new LinkedHashMap<>();

  ProbeGroup(List<Probe> probes, Plan plan, Machine machine) {
    this.machine = machine;
    runners = probes.stream().map(probe -> new ProbeRunner(probe, plan, machine)).toList();
  }

  static boolean onTarget(Probe probe) {
    return probe.place() == Probe.Place.COORDINATOR;
  }

  /** Opens them all at once, and refuses the run if one is not there. */
  void open(BooleanSupplier stopped) {
    runners.forEach(ProbeRunner::start);
    await(
        () ->
            stopped.getAsBoolean()
                || runners.stream().allMatch(ProbeRunner::open)
                || runners.stream().anyMatch(runner -> runner.openFailure() != null),
        OPEN_TIMEOUT_NANOS);
    for (ProbeRunner runner : runners) {
      if (runner.openFailure() != null) {
        throw new BadInput(runner.openFailureMessage());
      }
    }
    for (ProbeRunner runner : runners) {
      if (!runner.open() && !stopped.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
        throw new BadInput(
            "Cannot watch %s: no answer within %s s. Check that it is there, or drop the probe."
                .formatted(runner.probe.name(), OPEN_TIMEOUT_NANOS / 1_000_000_000));
      }
    }
  }

  /** Takes the samples that come before a phase's load. */
  void takeFirstSamples(RunningPhase phase) {
    phase.probeStillCounting |=
        runners.stream().anyMatch(runner -> runner.probe.patience().isPositive());
    runners.forEach(runner -> samplings.put(runner, runner.beginPhase(phase)));
    await(
        () -> samplings.values().stream().allMatch(sampling -> sampling.firstSampleTaken),
        FIRST_SAMPLE_TIMEOUT_NANOS);
    awaitCountingProbes(sampling -> sampling.firstSampleTaken, "before");
  }

  /** The load has begun. */
  void begin() {
    runners.forEach(ProbeRunner::wake);
  }

  /** The samples that began before a time and have ended by now. */
  List<ProbeRunner.Sample> take(long until) {
    List<ProbeRunner.Sample> taken = new ArrayList<>();
    samplings.forEach(
        (runner, sampling) -> {
          while (!sampling.samples.isEmpty() && sampling.samples.element().at() < until) {
            taken.add(sampling.samples.remove());
          }
          if (runner.busyFor() > SLOW_SAMPLE_NANOS) {
            String note =
                "The probe %s took over %s s to answer, so its gauges have gaps."
                    .formatted(runner.probe.name(), SLOW_SAMPLE_NANOS / 1_000_000_000);
            sampling.phase.events.add("slow " + runner.probe.name(), () -> Event.note(note));
          }
        });
    return taken;
  }

  /** Asks for the last samples of a phase, and waits a moment for probes that keep up. */
  void finish() {
    samplings.values().forEach(sampling -> sampling.loadOver = true);
    runners.forEach(ProbeRunner::wake);
    await(
        () ->
            samplings.entrySet().stream()
                .allMatch(
                    e -> e.getValue().done || e.getKey().busyFor() > LAST_SAMPLE_TIMEOUT_NANOS),
        LAST_SAMPLE_TIMEOUT_NANOS);
    awaitCountingProbes(sampling -> sampling.done || !sampling.phase.times.begun(), "after");
    samplings.values().forEach(sampling -> sampling.done = true);
  }

  /** Waits longer for the probes that count, and adds a note if one still has not answered. */
  private void awaitCountingProbes(Predicate<ProbeRunner.PhaseSampling> answered, String when) {
    samplings.forEach(
        (runner, sampling) -> {
          long patience = runner.probe.patience().toNanos();
          await(() -> answered.test(sampling), patience);
          if (patience > 0 && !answered.test(sampling)) {
            String note =
                "The probe %s did not answer %s the load, so its counts are too low."
                    .formatted(runner.probe.name(), when);
            sampling.phase.events.add(note, () -> Event.note(note));
          }
        });
  }

  void close() {
    List<ProbeRunner> idle = runners.stream().filter(w -> w.open() && w.busyFor() == 0).toList();
    runners.forEach(ProbeRunner::close);
    await(() -> idle.stream().noneMatch(ProbeRunner::alive), LAST_SAMPLE_TIMEOUT_NANOS);
  }

  private void await(BooleanSupplier done, long limit) {
    long deadline = machine.now() + limit;
    while (!done.getAsBoolean()
        && machine.now() < deadline
        && !Thread.currentThread().isInterrupted()) {
      machine.parkUntil(machine.now() + POLL_NANOS);
    }
  }
}
