package dev.proofload.engine.executor;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one user has open. Another thread may close it, to free a user who is stuck. */
final class UserResources {
  private record Open(Object key, AutoCloseable resource, long serial) {}

  // Replaced whole, so that looking up takes no lock. A user has only a few.
  private volatile List<Open> open = List.of();
  private long opened;

  @Nullable AutoCloseable get(Object key) {
    for (Open entry : open) {
      if (entry.key().equals(key)) {
        return entry.resource();
      }
    }
    return null;
  }

  synchronized void add(Object key, AutoCloseable resource) {
    open = Stream.concat(open.stream(), Stream.of(new Open(key, resource, opened++))).toList();
  }

  /** Stands for now, in {@link #takeSince}. */
  synchronized long mark() {
    return opened;
  }

  /** Gives up those opened since a mark, the newest first. */
  synchronized List<AutoCloseable> takeSince(long mark) {
    List<Open> all = open;
    open = all.stream().filter(entry -> entry.serial() < mark).toList();
    return all.reversed().stream().filter(e -> e.serial() >= mark).map(Open::resource).toList();
  }

  static void close(List<AutoCloseable> resources, Consumer<Exception> onFailure) {
    for (AutoCloseable resource : resources) {
      try {
        resource.close();
      } catch (Exception e) {
        onFailure.accept(e);
      }
    }
  }
}
