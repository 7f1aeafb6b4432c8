package dev.proofload.probes;

import dev.proofload.Reading;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.text.Numbers;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;

/** Adds up the gauges of a group of processes whose members may change. Not thread-safe. */
public final class ProcessGauges {
  static final SystemInfo SYSTEM = new SystemInfo();

  private final CpuMeter cpu = new CpuMeter();
  private Map<Integer, Long> cpuMillis = Map.of();
  private long cpuTotal;

  /** A process that is running: a zombie is not. */
  static Optional<OSProcess> find(long pid) {
    return Optional.ofNullable(SYSTEM.getOperatingSystem().getProcess((int) pid))
        .filter(p -> p.getState() != OSProcess.State.ZOMBIE)
        .filter(p -> p.getState() != OSProcess.State.INVALID);
  }

  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && find(process.pid()).isPresent();
  }

  /** A line with its id, state, memory and command line, unless it has ended. */
  public static Optional<String> describe(ProcessHandle process) {
    return find(process.pid())
        .map(
            p ->
                "process %s, %s, %s, %s MB: %s"
                    .formatted(
                        p.getProcessID(),
                        p.getState(),
                        Numbers.count(p.getThreadCount(), "thread"),
                        Numbers.format(p.getResidentMemory() / 1e6),
                        String.join(" ", p.getArguments())));
  }

  /**
   * Records nothing if all the processes have ended. The first one's descriptor limit is used for
   * the group.
   */
  public void read(Collection<ProcessHandle> group, Reading into) {
    List<OSProcess> all = group.stream().flatMap(p -> find(p.pid()).stream()).toList();
    if (all.isEmpty()) {
      return;
    }
    into.gauge(GaugeKey.MEMORY, all.stream().mapToLong(OSProcess::getResidentMemory).sum() / 1e6);
    into.limit(GaugeKey.MEMORY, SYSTEM.getHardware().getMemory().getTotal() / 1e6);
    into.gauge(GaugeKey.THREADS, all.stream().mapToInt(OSProcess::getThreadCount).sum());
    into.gauge(GaugeKey.PROCESSES, all.size());
    // Another user's descriptors cannot be listed, which reads as none.
    long descriptors = all.stream().mapToLong(p -> Math.max(0, p.getOpenFiles())).sum();
    if (descriptors > 0) {
      into.gauge(GaugeKey.DESCRIPTORS, (double) descriptors);
      into.limit(GaugeKey.DESCRIPTORS, (double) all.getFirst().getSoftOpenFileLimit());
    }
    Map<Integer, Long> now = new HashMap<>();
    for (OSProcess process : all) {
      long used = process.getKernelTime() + process.getUserTime();
      now.put(process.getProcessID(), used);
      long before = Objects.requireNonNullElse(cpuMillis.get(process.getProcessID()), 0L);
      cpuTotal += Math.max(0, used - before);
    }
    cpuMillis = now;
    cpu.read(cpuTotal / 1e3, into);
  }
}
