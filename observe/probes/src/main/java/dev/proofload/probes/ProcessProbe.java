package dev.proofload.probes;

import dev.proofload.BadInput;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.spi.ProbeReading;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A process on this machine, together with its descendants. */
record ProcessProbe(int pid) implements GaugeProbe {
  @Override
  public boolean mayHaveGauge(String gauge) {
    return Set.of(
            GaugeKey.MEMORY,
            GaugeKey.THREADS,
            GaugeKey.DESCRIPTORS,
            GaugeKey.PROCESSES,
            GaugeKey.CPU)
        .contains(gauge);
  }

  @Override
  public String name() {
    return "pid:" + pid;
  }

  @Override
  public Sampler open() {
    ProcessTracker tracker = new ProcessTracker(name(), pid);
    ProcessGauges processes = new ProcessGauges();
    Sampler sampler =
        into ->
            tracker.current(into).ifPresent(root -> processes.read(withDescendants(root), into));
    processes.read(withDescendants(tracker.first()), new ProbeReading());
    return sampler;
  }

  /** Excludes the generator, even if the target process started it. */
  private static List<ProcessHandle> withDescendants(ProcessHandle root) {
    return Stream.concat(
            Stream.of(root), root.descendants().filter(p -> !p.equals(ProcessHandle.current())))
        .toList();
  }

  static BadInput noSuchProcess(String probe, int pid) {
    return new BadInput(
        "Cannot watch %s: this machine has no process %s. Start the target first, and give its id."
            .formatted(probe, pid));
  }
}
