package dev.proofload.engine.recording;

import dev.proofload.spi.MetricsRecorder;
import org.jspecify.annotations.Nullable;

/** An iteration or a step that has begun. Its lane's monitor guards what changes. */
public final class StepFrame {
  public String name;
  public final long start;

  /** Null for an iteration, and for a step outside the figures. */
  @Nullable StepFrame parent;

  /** When it was due, or else began, in the phase's time. */
  long origin;

  String window = "";

  /** If it ends before this time of the phase, it has certainly stayed inside its window. */
  long windowEdge;

  /** Under a schedule: how much longer than usual it took, or its steps have taken so far. */
  long delay;

  // How long it has waited in a later window than its own, and when that window ends.
  long carriedWait;
  long carriedUntil;

  /** Whether a protocol gives its end time, and it wraps no steps. */
  boolean protocolTimed;

  /** Whether it begins its iteration, and so is charged with the start lag. */
  boolean startsIteration;

  boolean group;
  MetricsRecorder.@Nullable Observer observer;

  // The timesheet's running totals when it began.
  long excluded;
  long paused;
  long stalled;

  StepFrame(String name, long start) {
    this.name = name;
    this.start = start;
  }

  /** Whether this step is in the figures. */
  public boolean isMeasured() {
    return parent != null;
  }
}
