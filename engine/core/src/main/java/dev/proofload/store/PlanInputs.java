package dev.proofload.store;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Where a plan's files and environment variables come from while it is built. A coordinator notes
 * them here, to send them to its nodes, and each node puts its copies in their place.
 */
public final class PlanInputs {
  /** By default, this machine. */
  public interface Source {
    default Path file(Path path) {
      return path;
    }

    default Path locate(Path path) {
      return path;
    }

    default Map<String, String> environment() {
      return System.getenv();
    }
  }

  private static final ThreadLocal<Source> SOURCE = ThreadLocal.withInitial(() -> new Source() {});

  private PlanInputs() {}

  /** Builds something, on this thread, from another source. */
  public static <T> T from(Source source, Supplier<T> build) {
    Source before = SOURCE.get();
    SOURCE.set(source);
    try {
      return build.get();
    } finally {
      SOURCE.set(before);
    }
  }

  /** Where to read a file that the plan needs, or a folder of which it needs everything. */
  public static Path file(Path path) {
    return SOURCE.get().file(path);
  }

  /** Where to find a folder in which the plan looks for files. */
  public static Path locate(Path path) {
    return SOURCE.get().locate(path);
  }

  public static Map<String, String> environment() {
    return SOURCE.get().environment();
  }
}
