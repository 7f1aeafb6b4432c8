package dev.proofload.engine;

import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.metrics.Interval;
import dev.proofload.spi.Loop;
import java.util.Map;
import java.util.Optional;

/** The generator's own gauges, each over the time since the last sample. */
final class GeneratorHealth {
  /** Processor time is too coarse to say anything about a shorter period. */
  private static final long MIN_SAMPLE_NANOS = 100_000_000;

  private final RunningPhase phase;
  private final long[] stalled;
  private final long[] busy;
  private long paused;
  private long cpu;
  private long since;
  private double cpuShare;
  private double busyShare;

  GeneratorHealth(RunningPhase phase) {
    this.phase = phase;
    stalled = new long[phase.shards.size()];
    busy = new long[phase.shards.size()];
  }

  Map<String, Double> sample() {
    long now = phase.machine.now();
    if (since == 0 || now - since >= MIN_SAMPLE_NANOS) {
      measureShares(now);
    }
    long worstStall = 0;
    for (int i = 0; i < stalled.length; i++) {
      long total = phase.shards.get(i).stalledNanos();
      worstStall = Math.max(worstStall, total - stalled[i]);
      stalled[i] = total;
    }
    long pausedBefore = paused;
    paused = Math.max(paused, phase.pauses.total(now));
    Runtime jvm = Runtime.getRuntime();
    return Map.of(
        Interval.PAUSED,
        (paused - pausedBefore) / 1e9,
        Interval.STALLED,
        worstStall / 1e9,
        Interval.BUSY,
        busyShare,
        Interval.CPU,
        cpuShare,
        Interval.HEAP_MB,
        Math.rint((jvm.totalMemory() - jvm.freeMemory()) / 1e6));
  }

  private void measureShares(long now) {
    long cpuBefore = cpu;
    cpu = phase.machine.cpuNanos();
    cpuShare = share(cpu - cpuBefore, (now - since) * phase.machine.processors());
    long worked = 0;
    long available = 0;
    for (int i = 0; i < busy.length; i++) {
      Optional<Loop> loop = phase.shards.get(i).loopIfOpen();
      if (loop.isPresent()) {
        long total = loop.get().busyNanos();
        worked += total - busy[i];
        available += now - since;
        busy[i] = total;
      }
    }
    busyShare = share(worked, available);
    since = now;
  }

  private static double share(long part, long whole) {
    return whole <= 0 ? 0 : Math.clamp(Math.rint(1000.0 * part / whole) / 1000, 0, 1);
  }
}
