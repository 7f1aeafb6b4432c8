package dev.proofload.metrics;

import dev.proofload.text.Numbers;
import java.util.Optional;
import java.util.Set;

/** Names a probe's gauge. In an interval it is spelt {@code PROBE NAME}. */
public record GaugeKey(String probe, String name) {
  public static final String MEMORY = "memory_mb";
  public static final String HEAP = "heap_mb";
  public static final String LIVE_HEAP = "heap_after_gc_mb";
  public static final String NON_HEAP = "non_heap_mb";
  public static final String THREADS = "threads";
  public static final String DESCRIPTORS = "descriptors";
  public static final String PROCESSES = "processes";
  public static final String DISK = "disk_mb";
  public static final String CPU = "cpu_percent";

  /** The gauges that the built-in probes know. */
  public static final Set<String> BUILT_IN =
      Set.of(MEMORY, HEAP, LIVE_HEAP, NON_HEAP, THREADS, DESCRIPTORS, PROCESSES, DISK, CPU);

  public static final String LIMIT_SUFFIX = ".limit";

  /** Empty for the generator's own gauges, and for limits. */
  public static Optional<GaugeKey> parse(String key) {
    int space = key.indexOf(' ');
    return space < 0 || key.endsWith(LIMIT_SUFFIX)
        ? Optional.empty()
        : Optional.of(new GaugeKey(key.substring(0, space), key.substring(space + 1)));
  }

  /** The probe that a gauge or a limit is from; empty for the generator's own. */
  public static String probeOf(String key) {
    return key.substring(0, Math.max(0, key.indexOf(' ')));
  }

  public String key() {
    return probe + " " + name;
  }

  /** The key of the level at which this gauge's resource runs out. */
  public String limitKey() {
    return key() + LIMIT_SUFFIX;
  }

  /** What follows a number: {@code " MB"}, {@code "%"} or nothing. */
  public String unit() {
    return name.endsWith("_mb") ? " MB" : name.endsWith("_percent") ? "%" : "";
  }

  /** The name in words, without its unit. */
  public String label() {
    return switch (name) {
      case LIVE_HEAP -> "heap after collection";
      case NON_HEAP -> "JVM memory outside the heap";
      case CPU -> "CPU";
      default -> name.replaceFirst("_(mb|percent)$", "");
    };
  }

  public String format(double value) {
    return Numbers.format(value) + unit();
  }
}
