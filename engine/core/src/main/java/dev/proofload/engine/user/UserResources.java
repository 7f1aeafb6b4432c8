package dev.proofload.engine.user;

import dev.proofload.Load;
import dev.proofload.User;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.phase.SharedValues;
import dev.proofload.metrics.Event;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens and closes one user's resources. Another thread may close them to free a stuck user. */
public final class UserResources {
  private record Open(Object key, AutoCloseable resource, long serial) {}

  private final UserContext user;
  private final RunningPhase phase;

  // Replaced whole, so that looking up takes no lock. A user has only a few.
  private volatile List<Open> open = List.of();
  private long opened;

  UserResources(UserContext user, RunningPhase phase) {
    this.user = user;
    this.phase = phase;
  }

  /** As {@link User#resource}. */
  @SuppressWarnings("unchecked") // A key's users agree on its type.
  <T extends AutoCloseable, E extends Exception> T own(Object key, User.Call<T, E> opener)
      throws E {
    AutoCloseable resource = get(key);
    if (resource == null) {
      Runnable whenOpened = user.secrets.opening(key);
      try {
        resource = user.protocol.untimed(opener);
      } finally {
        whenOpened.run();
      }
      add(key, resource);
    }
    return (T) resource;
  }

  /** As {@link ProtocolContext#sharedResource}. */
  @SuppressWarnings("unchecked") // A key's users agree on its type.
  <T extends AutoCloseable, E extends Exception> T shared(Object key, User.Call<T, E> opener)
      throws E {
    SharedValues.Slot slot = phase.sharedResources.slot(key);
    Object known = slot.fresh(Long.MIN_VALUE);
    if (known != null) {
      return (T) known;
    }
    return (T)
        user.protocol.untimed(
            () ->
                slot.renew(
                    phase.machine,
                    user.parker::interruption,
                    resource -> Load.FOREVER,
                    () -> closedAtEnd(opener.call())));
  }

  private AutoCloseable closedAtEnd(AutoCloseable resource) {
    Objects.requireNonNull(resource, "A shared resource cannot be null");
    Runnable close = () -> close(resource, "close shared", "A shared resource could not be closed");
    if (!phase.sharedResources.closeAtEnd(close)) {
      close.run();
      throw new IterationCut();
    }
    return resource;
  }

  public void closeAll() {
    close(takeSince(0));
  }

  /** Closing may block on whatever the user is stuck on, so it gets its own thread. */
  void closeAsync(List<AutoCloseable> resources) {
    if (!resources.isEmpty()) {
      phase.machine.start("proofload-closer", () -> close(resources));
    }
  }

  void close(List<AutoCloseable> resources) {
    for (AutoCloseable resource : resources) {
      close(resource, "close", "User " + user.id() + " could not close a resource");
    }
  }

  private void close(AutoCloseable resource, String topic, String problem) {
    try {
      resource.close();
    } catch (Exception e) {
      phase.events.add(topic, () -> Event.note(problem + ": " + phase.errors.describe(e, user)));
    }
  }

  private @Nullable AutoCloseable get(Object key) {
    for (Open entry : open) {
      if (entry.key().equals(key)) {
        return entry.resource();
      }
    }
    return null;
  }

  private synchronized void add(Object key, AutoCloseable resource) {
    open = Stream.concat(open.stream(), Stream.of(new Open(key, resource, opened++))).toList();
  }

  /** Marks the present moment for {@link #takeSince}. */
  synchronized long mark() {
    return opened;
  }

  /** Removes and returns the resources opened since a mark, the newest first. */
  synchronized List<AutoCloseable> takeSince(long mark) {
    List<Open> all = open;
    open = all.stream().filter(entry -> entry.serial() < mark).toList();
    return all.reversed().stream().filter(e -> e.serial() >= mark).map(Open::resource).toList();
  }
}
