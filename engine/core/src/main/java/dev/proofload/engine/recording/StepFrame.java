package dev.proofload.engine.recording;

import dev.proofload.spi.MetricsRecorder;
import org.jspecify.annotations.Nullable;

/** An iteration or a step that has begun. Its shard's monitor guards what changes. */
public final class StepFrame {
  public String name;
  public final long start;

  /** Null for an iteration, and for a step outside the metrics. */
  @Nullable StepFrame parent;

  /** When it was due, or else began, in the phase's time. */
  long origin;

  String window = "";

  /** A time of the phase. A frame that ends before it has not crossed its window's edge. */
  long windowEdge;

  /** Under a schedule: how much longer than usual it took, or its steps have taken so far. */
  long delay;

  // How long it has waited in a later window than its own, and when that window ends.
  long carriedWait;
  long carriedUntil;

  /** Whether a protocol gives its end time, and it wraps no steps. */
  boolean protocolTimed;

  /** Whether it is first in its iteration, so that its latency includes the start lag. */
  boolean startsIteration;

  boolean group;
  MetricsRecorder.@Nullable Observer observer;

  // The latency recorder's running totals when it began.
  long excluded;
  long paused;
  long stalled;

  StepFrame(String name, long start) {
    this.name = name;
    this.start = start;
  }

  /** Whether this step is in the metrics. */
  public boolean isMeasured() {
    return parent != null;
  }
}
