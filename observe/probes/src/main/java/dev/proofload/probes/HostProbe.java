package dev.proofload.probes;

import dev.proofload.Reading;
import dev.proofload.metrics.GaugeKey;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import oshi.hardware.CentralProcessor;
import oshi.hardware.GlobalMemory;
import oshi.software.os.OperatingSystem;

/** The machine that the generator runs on, with the disk of its working folder. */
record HostProbe() implements GaugeProbe {
  @Override
  public boolean mayHaveGauge(String gauge) {
    return Set.of(
            GaugeKey.MEMORY,
            GaugeKey.DISK,
            GaugeKey.THREADS,
            GaugeKey.DESCRIPTORS,
            GaugeKey.PROCESSES,
            GaugeKey.CPU)
        .contains(gauge);
  }

  @Override
  public String name() {
    return "host";
  }

  @Override
  public Sampler open() throws IOException {
    OperatingSystem system = ProcessGauges.SYSTEM.getOperatingSystem();
    GlobalMemory memory = ProcessGauges.SYSTEM.getHardware().getMemory();
    CentralProcessor processor = ProcessGauges.SYSTEM.getHardware().getProcessor();
    FileStore disk = Files.getFileStore(Path.of(""));
    return new Sampler() {
      private long[] ticks = processor.getSystemCpuLoadTicks();
      private long since = System.nanoTime();

      @Override
      public void sample(Reading into) throws IOException {
        into.gauge(GaugeKey.MEMORY, (memory.getTotal() - memory.getAvailable()) / 1e6);
        into.limit(GaugeKey.MEMORY, memory.getTotal() / 1e6);
        into.gauge(GaugeKey.PROCESSES, system.getProcessCount());
        into.gauge(GaugeKey.THREADS, system.getThreadCount());
        long descriptors = system.getFileSystem().getOpenFileDescriptors();
        if (descriptors > 0) {
          into.gauge(GaugeKey.DESCRIPTORS, (double) descriptors);
        }
        long used = disk.getTotalSpace() - disk.getUnallocatedSpace();
        into.gauge(GaugeKey.DISK, used / 1e6);
        into.limit(GaugeKey.DISK, (used + disk.getUsableSpace()) / 1e6);
        // The library caches ticks briefly, so a shorter interval would read as idle.
        if (System.nanoTime() - since > 500_000_000) {
          long[] now = processor.getSystemCpuLoadTicks();
          double share = processor.getSystemCpuLoadBetweenTicks(ticks, now);
          into.gauge(GaugeKey.CPU, Math.rint(1000 * share) / 10);
          ticks = now;
          since = System.nanoTime();
        }
      }
    };
  }
}
