package dev.proofload.engine;

import dev.proofload.spi.Recorder;
import org.jspecify.annotations.Nullable;

/** An iteration or a step that has begun. Its lane's monitor guards what changes. */
final class Frame {
  String name;
  final long start;

  /** Null for an iteration, and for a step outside the figures. */
  @Nullable Frame parent;

  /** When it was due, or else began, in the phase's time. */
  long origin;

  String window = "";

  /** If it ends before this time of the phase, it has certainly stayed inside its window. */
  long edge;

  /** Under a schedule: how much longer than usual it took, or its steps have taken so far. */
  long delay;

  // How long it has waited in a later window than its own, and when that window ends.
  long carried;
  long carriedUntil;

  /** Whether a protocol gives its end time, and it wraps no steps. */
  boolean stamped;

  /** Whether it begins its iteration, and so is charged with the start lag. */
  boolean first;

  boolean group;
  Recorder.@Nullable Observer observer;

  // The timesheet's running totals when it began.
  long excluded;
  long paused;
  long stalled;

  Frame(String name, long start) {
    this.name = name;
    this.start = start;
  }

  /** Whether this step is in the figures. */
  boolean counts() {
    return parent != null;
  }
}
