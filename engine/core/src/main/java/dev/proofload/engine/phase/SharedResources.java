package dev.proofload.engine.phase;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The resources that one user opens for all users of a phase on this machine. */
public final class SharedResources {
  private final Map<Object, SharedValues.Slot> slots = new ConcurrentHashMap<>();
  private final List<Runnable> closers = new ArrayList<>();
  private boolean ended;

  public SharedValues.Slot slot(Object key) {
    SharedValues.Slot slot = slots.get(key);
    return slot != null ? slot : slots.computeIfAbsent(key, absent -> new SharedValues.Slot());
  }

  /** Returns false if the phase has already ended, so that the caller must close it. */
  public synchronized boolean closeAtEnd(Runnable close) {
    return !ended && closers.add(close);
  }

  /** Ends the phase, and returns the actions that close its resources, the newest first. */
  public synchronized List<Runnable> takeClosers() {
    ended = true;
    return List.copyOf(closers.reversed());
  }
}
