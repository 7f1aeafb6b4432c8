package dev.proofload.probes;

import static java.lang.management.ManagementFactory.getPlatformMXBean;
import static java.lang.management.ManagementFactory.getPlatformMXBeans;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.proofload.Reading;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.spi.ProbeReading;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.management.RuntimeMXBean;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;

/** One connection to a JVM, and its gauges. */
final class JvmGauges {
  static final Set<String> GAUGES =
      Set.of(
          GaugeKey.HEAP,
          GaugeKey.LIVE_HEAP,
          GaugeKey.NON_HEAP,
          GaugeKey.THREADS,
          GaugeKey.DESCRIPTORS,
          GaugeKey.CPU);

  /** Heap growth, in bytes, that is well below what a soak reports as a leak. */
  private static final long HEAP_TOLERANCE_BYTES = 3_000_000;

  private static final String DIAGNOSTIC_COMMANDS = "com.sun.management:type=DiagnosticCommand";
  private static final String GC_IGNORED_NOTE = "A JVM does not collect garbage when asked to";
  private static final int MAX_IGNORED_GCS = 3;

  /** The JVM's start time, by its own clock. */
  final long startTime;

  private final MBeanServerConnection server;
  private final boolean ignoresSystemGc;
  private final Closeable connector;
  private final Duration collectEvery;
  private final MemoryMXBean memory;
  private final ThreadMXBean threads;
  private final OperatingSystemMXBean system;
  private final List<GarbageCollectorMXBean> collectors;
  private final List<String> heapPools;
  private final CpuMeter cpu = new CpuMeter();
  private long nextGcAt = System.nanoTime();
  private boolean gcDisabled;
  private int ignoredGcs;

  /** False for the generator's own JVM, whose pauses its clock already counts. */
  private final boolean isTarget;

  /** The smallest heap use seen since the last forced collection; 0 before the first. */
  private long minLiveHeap;

  private long lastGcEndTime;

  JvmGauges(JMXConnector connector, Duration collectEvery) throws IOException {
    this(connector.getMBeanServerConnection(), connector, collectEvery);
  }

  JvmGauges(MBeanServerConnection server, Closeable connector, Duration collectEvery)
      throws IOException {
    this.server = server;
    ignoresSystemGc = collectEvery.isPositive() && ignoresSystemGc(server);
    this.connector = connector;
    this.isTarget = connector instanceof JMXConnector;
    this.collectEvery = collectEvery;
    startTime = getPlatformMXBean(server, RuntimeMXBean.class).getStartTime();
    memory = getPlatformMXBean(server, MemoryMXBean.class);
    threads = getPlatformMXBean(server, ThreadMXBean.class);
    system =
        isUnix(server)
            ? getPlatformMXBean(server, UnixOperatingSystemMXBean.class)
            : getPlatformMXBean(server, OperatingSystemMXBean.class);
    collectors = getPlatformMXBeans(server, GarbageCollectorMXBean.class);
    heapPools =
        getPlatformMXBeans(server, MemoryPoolMXBean.class).stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();
  }

  void read(Reading into) throws IOException {
    // Allow some slack, or a slightly early sample would delay the collection by a whole second.
    if (collectEvery.isPositive() && !gcDisabled && System.nanoTime() - nextGcAt > -200_000_000) {
      nextGcAt = System.nanoTime() + collectEvery.toNanos();
      forceGcIfHeapGrew(into);
    }
    MemoryUsage heap = memory.getHeapMemoryUsage();
    into.gauge(GaugeKey.HEAP, heap.getUsed() / 1e6);
    into.limit(GaugeKey.HEAP, heap.getMax() / 1e6);
    lastCollection()
        .ifPresent(
            last -> {
              into.gauge(GaugeKey.LIVE_HEAP, heapAfter(last) / 1e6);
              into.limit(GaugeKey.LIVE_HEAP, heap.getMax() / 1e6);
            });
    into.gauge(GaugeKey.NON_HEAP, memory.getNonHeapMemoryUsage().getUsed() / 1e6);
    into.gauge(GaugeKey.THREADS, threads.getThreadCount());
    if (system instanceof UnixOperatingSystemMXBean unix) {
      into.gauge(GaugeKey.DESCRIPTORS, (double) unix.getOpenFileDescriptorCount());
      into.limit(GaugeKey.DESCRIPTORS, (double) unix.getMaxFileDescriptorCount());
    }
    cpu.read(system.getProcessCpuTime() / 1e9, into);
  }

  /** No collection is forced if the JVM's own collections show that its heap has not grown. */
  private void forceGcIfHeapGrew(Reading into) throws IOException {
    Optional<GcInfo> own = lastCollection().filter(last -> last.getEndTime() > lastGcEndTime);
    if (own.isEmpty()
        || minLiveHeap == 0
        || heapAfter(own.get()) > minLiveHeap + Math.max(HEAP_TOLERANCE_BYTES, minLiveHeap / 50)) {
      forceGc(into);
      minLiveHeap = lastCollection().map(this::heapAfter).orElse(0L);
    } else {
      minLiveHeap = Math.min(minLiveHeap, heapAfter(own.get()));
    }
    lastGcEndTime = lastCollection().map(GcInfo::getEndTime).orElse(0L);
  }

  private void forceGc(Reading into) throws IOException {
    long before = collections();
    long began = System.nanoTime();
    try {
      if (ignoresSystemGc) {
        server.invoke(new ObjectName(DIAGNOSTIC_COMMANDS), "gcRun", null, null);
      } else {
        memory.gc();
      }
    } catch (SecurityException readOnly) {
      disableGc("A JMX login may not collect garbage", " Give it the readwrite role.", into);
      return;
    } catch (JMException unsupported) {
      disableGc(GC_IGNORED_NOTE, "", into);
      return;
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    if (collections() == before) {
      // A deferred collection, as when native code holds an array, is requested again.
      if (++ignoredGcs == MAX_IGNORED_GCS) {
        disableGc(GC_IGNORED_NOTE, "", into);
      }
    } else {
      ignoredGcs = 0;
      if (isTarget) {
        ProbeReading.of(into).event(Event.fact(Map.of(Event.COLLECTED, "" + seconds)));
      }
    }
  }

  private void disableGc(String cause, String fix, Reading into) {
    gcDisabled = true;
    ProbeReading.of(into)
        .event(Event.note(cause + ", so a heap leak cannot be told from garbage." + fix));
  }

  private long collections() {
    return collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
  }

  /** Such a JVM still collects on the diagnostic command that {@code jcmd PID GC.run} sends. */
  private static boolean ignoresSystemGc(MBeanServerConnection server) throws IOException {
    try {
      return Boolean.parseBoolean(
          getPlatformMXBean(server, HotSpotDiagnosticMXBean.class)
              .getVMOption("DisableExplicitGC")
              .getValue());
    } catch (IllegalArgumentException | SecurityException notHotSpotOrReadOnly) {
      return false;
    }
  }

  /** Collectors that only report pauses have no heap metrics. */
  private Optional<GcInfo> lastCollection() {
    return collectors.stream()
        .map(GarbageCollectorMXBean::getLastGcInfo)
        .filter(collection -> collection != null && heapAfter(collection) > 0)
        .max(Comparator.comparingLong(GcInfo::getEndTime));
  }

  void close() {
    try {
      connector.close();
    } catch (IOException expected) {
      // The JVM has already ended.
    }
  }

  private long heapAfter(GcInfo collection) {
    return heapPools.stream()
        .map(collection.getMemoryUsageAfterGc()::get)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  private static boolean isUnix(MBeanServerConnection server) throws IOException {
    try {
      return server.isInstanceOf(
          new ObjectName(ManagementFactory.OPERATING_SYSTEM_MXBEAN_NAME),
          UnixOperatingSystemMXBean.class.getName());
    } catch (JMException e) {
      throw new IOException(e);
    }
  }
}
