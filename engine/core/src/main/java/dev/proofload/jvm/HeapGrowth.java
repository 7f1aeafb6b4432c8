package dev.proofload.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Raises ZGC's soft limit on the heap. Near that limit it would collect continuously, and take CPU
 * time from the users, whose memory needs are not known in advance.
 */
public final class HeapGrowth {
  /** Set when the user has not chosen a heap size. */
  static final String ENABLED_PROPERTY = "proofload.heap.grows";

  private static final String FLAG = "SoftMaxHeapSize";
  private static final long CHECK_EVERY_NANOS = 2_000_000_000;

  /** The collector may run for this share of the time. */
  private static final double MAX_GC_SHARE = 0.25;

  private final LongSupplier collectingNanos;
  private final LongConsumer resize;
  private final long maxSize;
  private long size;
  private long lastCheck;
  private long collected;

  HeapGrowth(long size, long maxSize, long now, LongSupplier collectingNanos, LongConsumer resize) {
    this.size = size;
    this.maxSize = maxSize;
    this.collectingNanos = collectingNanos;
    this.resize = resize;
    lastCheck = now;
    collected = collectingNanos.getAsLong();
  }

  /** A task to run about once a second. It does nothing unless Proofload started the JVM. */
  public static Runnable ofThisJvm() {
    if (!Boolean.getBoolean(ENABLED_PROPERTY)) {
      return () -> {};
    }
    HotSpotDiagnosticMXBean flags =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    Runtime jvm = Runtime.getRuntime();
    HeapGrowth growth =
        new HeapGrowth(
            Long.parseLong(flags.getVMOption(FLAG).getValue()),
            jvm.maxMemory(),
            System.nanoTime(),
            () ->
                collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum()
                    * 1_000_000,
            size -> flags.setVMOption(FLAG, Long.toString(size)));
    return () -> growth.growIfNeeded(System.nanoTime(), jvm.totalMemory() - jvm.freeMemory());
  }

  void growIfNeeded(long now, long used) {
    if (now - lastCheck < CHECK_EVERY_NANOS) {
      return;
    }
    long total = collectingNanos.getAsLong();
    // If the heap has free space, a slow collector lacked CPU time, not memory.
    if (total - collected > MAX_GC_SHARE * (now - lastCheck) && used > size / 2) {
      size = Math.min(maxSize, Math.max(size, used) / 4 * 5);
      resize.accept(size);
    }
    lastCheck = now;
    collected = total;
  }
}
