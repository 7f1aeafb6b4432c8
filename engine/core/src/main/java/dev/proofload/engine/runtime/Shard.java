package dev.proofload.engine.runtime;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Threads;
import dev.proofload.metrics.Window;
import dev.proofload.spi.Loop;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One processor's part of a phase: an event loop, and the metrics of the users on it. Its monitor
 * guards those metrics and its users' step trackers, and is rarely contended.
 */
public sealed class Shard {
  /**
   * Keeps the next shard's monitor off this one's cache line, or two processors would do no more
   * than one.
   */
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private static final class Padded extends Shard {
    private long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15;

    Padded(Machine machine) {
      super(machine);
    }
  }

  private final Machine machine;
  private volatile @Nullable Loop loop;
  private Map<String, Window> windows = new LinkedHashMap<>();
  private @Nullable String latestName;
  private Window latest = new Window();

  private Shard(Machine machine) {
    this.machine = machine;
  }

  public static Shard on(Machine machine) {
    return new Padded(machine);
  }

  /** Opened on first use. */
  public Loop loop() {
    Loop open = loop;
    return open != null ? open : open();
  }

  public Optional<Loop> loopIfOpen() {
    return Optional.ofNullable(loop);
  }

  public long stalledNanos() {
    Loop open = loop;
    return open == null ? 0 : open.stalledNanos();
  }

  public Thread newThread(Threads kind, Runnable task) {
    return kind == Threads.LOOP ? loop().newThread(task) : machine.newThread(kind, task);
  }

  /** Parks a thread that {@link #newThread} made. */
  public void parkUntil(Threads kind, long deadline) {
    if (deadline == NEVER) {
      LockSupport.park();
    } else if (kind == Threads.LOOP) {
      loop().parkUntil(deadline);
    } else {
      machine.parkUntil(deadline);
    }
  }

  /** The caller holds this shard's monitor. */
  @SuppressWarnings("ReferenceEquality")
  public Window window(String name) {
    // A load profile always gives the same String instance for a window.
    if (name != latestName) {
      latest = windows.computeIfAbsent(name, key -> new Window());
      latestName = name;
    }
    return latest;
  }

  /** Returns and clears what has been recorded since the last call. */
  public synchronized Map<String, Window> swap() {
    Map<String, Window> full = windows;
    windows = new LinkedHashMap<>();
    latestName = null;
    return full;
  }

  private synchronized Loop open() {
    Loop open = loop;
    if (open == null) {
      open = machine.openLoop();
      loop = open;
    }
    return open;
  }
}
