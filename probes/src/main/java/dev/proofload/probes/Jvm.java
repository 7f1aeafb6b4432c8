package dev.proofload.probes;

import static java.lang.management.ManagementFactory.getPlatformMXBean;
import static java.lang.management.ManagementFactory.getPlatformMXBeans;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.proofload.figures.Event;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Reading;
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
final class Jvm {
  static final Set<String> GAUGES =
      Set.of(
          GaugeKey.HEAP,
          GaugeKey.LIVE_HEAP,
          GaugeKey.NON_HEAP,
          GaugeKey.THREADS,
          GaugeKey.DESCRIPTORS,
          GaugeKey.CPU);

  /** Bytes of growth that are far from what a soak calls a leak. */
  private static final long SLACK = 3_000_000;

  private static final String DIAGNOSTIC_COMMANDS = "com.sun.management:type=DiagnosticCommand";
  private static final String IGNORED = "A JVM does not collect garbage when asked to";
  private static final int MOST_IGNORED = 3;

  /** When it started, by its own clock. */
  final long started;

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
  private long collectAt = System.nanoTime();
  private boolean refused;
  private int ignored;

  /** False for the generator's own JVM, whose pauses its clock already counts. */
  private final boolean target;

  /** The least that the heap is known to have held since the last forced collection; 0 before. */
  private long kept;

  private long seenUntil;

  Jvm(JMXConnector connector, Duration collectEvery) throws IOException {
    this(connector.getMBeanServerConnection(), connector, collectEvery);
  }

  Jvm(MBeanServerConnection server, Closeable connector, Duration collectEvery) throws IOException {
    this.server = server;
    ignoresSystemGc = collectEvery.isPositive() && ignoresSystemGc(server);
    this.connector = connector;
    this.target = connector instanceof JMXConnector;
    this.collectEvery = collectEvery;
    started = getPlatformMXBean(server, RuntimeMXBean.class).getStartTime();
    memory = getPlatformMXBean(server, MemoryMXBean.class);
    threads = getPlatformMXBean(server, ThreadMXBean.class);
    system =
        unix(server)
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
    // A little early, or a sample that comes a moment too soon would skip a whole second.
    if (collectEvery.isPositive() && !refused && System.nanoTime() - collectAt > -200_000_000) {
      collectAt = System.nanoTime() + collectEvery.toNanos();
      collectIfInDoubt(into);
    }
    MemoryUsage heap = memory.getHeapMemoryUsage();
    into.gauge(GaugeKey.HEAP, heap.getUsed() / 1e6);
    into.limit(GaugeKey.HEAP, heap.getMax() / 1e6);
    lastCollection()
        .ifPresent(
            last -> {
              into.gauge(GaugeKey.LIVE_HEAP, left(last) / 1e6);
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

  /** A JVM whose own collections show that its heap has not grown is left in peace. */
  private void collectIfInDoubt(Reading into) throws IOException {
    Optional<GcInfo> own = lastCollection().filter(last -> last.getEndTime() > seenUntil);
    if (own.isEmpty() || kept == 0 || left(own.get()) > kept + Math.max(SLACK, kept / 50)) {
      collect(into);
      kept = lastCollection().map(this::left).orElse(0L);
    } else {
      kept = Math.min(kept, left(own.get()));
    }
    seenUntil = lastCollection().map(GcInfo::getEndTime).orElse(0L);
  }

  private void collect(Reading into) throws IOException {
    long before = collections();
    long began = System.nanoTime();
    try {
      if (ignoresSystemGc) {
        server.invoke(new ObjectName(DIAGNOSTIC_COMMANDS), "gcRun", null, null);
      } else {
        memory.gc();
      }
    } catch (SecurityException readOnly) {
      refuse("A JMX login may not collect garbage", " Give it the readwrite role.", into);
      return;
    } catch (JMException unsupported) {
      refuse(IGNORED, "", into);
      return;
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    if (collections() == before) {
      // One that is put off, as while native code holds an array, is asked for again.
      if (++ignored == MOST_IGNORED) {
        refuse(IGNORED, "", into);
      }
    } else {
      ignored = 0;
      if (target) {
        into.event(Event.fact(Map.of(Event.COLLECTED, "" + seconds)));
      }
    }
  }

  private void refuse(String cause, String fix, Reading into) {
    refused = true;
    into.event(Event.note(cause + ", so a heap leak cannot be told from garbage." + fix));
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

  /** Collectors that only report pauses have no figures for the heap. */
  private Optional<GcInfo> lastCollection() {
    return collectors.stream()
        .map(GarbageCollectorMXBean::getLastGcInfo)
        .filter(collection -> collection != null && left(collection) > 0)
        .max(Comparator.comparingLong(GcInfo::getEndTime));
  }

  void close() {
    try {
      connector.close();
    } catch (IOException expected) {
      // A JVM that is gone cannot be told.
    }
  }

  private long left(GcInfo collection) {
    return heapPools.stream()
        .map(collection.getMemoryUsageAfterGc()::get)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  private static boolean unix(MBeanServerConnection server) throws IOException {
    try {
      return server.isInstanceOf(
          new ObjectName(ManagementFactory.OPERATING_SYSTEM_MXBEAN_NAME),
          UnixOperatingSystemMXBean.class.getName());
    } catch (JMException e) {
      throw new IOException(e);
    }
  }
}
