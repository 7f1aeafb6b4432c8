package dev.proofload.engine;

import dev.proofload.spi.Recorder;
import org.jspecify.annotations.Nullable;

/** An iteration or a step that has begun. Its lane's monitor guards what changes. */
final class Frame {
  final String name;
  final long start;

  /** Null for an iteration, and for a step outside the figures. */
  @Nullable Frame parent;

  String window = "";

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
