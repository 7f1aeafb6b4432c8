package dev.proofload.engine.recording;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Result.ErrorCount;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the latency of one user's iterations and steps, and records it in the shard's metrics.
 * Times are on the machine's clock. The caller holds the shard's monitor.
 */
final class LatencyRecorder {
  /**
   * The watchdog frees a blocked event loop within this time, which bounds a reply's timestamp
   * error.
   */
  private static final long MAX_TIMESTAMP_DELAY = 20_000_000;

  /**
   * About every 130 ms, a step takes the path for crossing a window's edge. The JIT leaves out a
   * path that was never taken, and would throw away its compiled code just as measuring begins.
   */
  private static final long FORCED_EDGE_MASK = (1 << 27) - 1;

  private final RunningScenario scenario;
  private final RunningPhase phase;
  private final Shard shard;
  private final ThroughputRecorder throughput;
  private final HiddenWaitRecorder hiddenWaits;
  private long due = NEVER;
  private long lag;

  /** The part of the lag in which no user was free. */
  private long queued;

  // Running totals of what is outside latency, and of the generator's delays during it.
  private long excluded;
  private long excludedPauses;
  private long excludedStalls;
  private long resumedAt;

  /** The latency of the frame that was last recorded, without the generator's delays. */
  private long netLatency;

  LatencyRecorder(RunningScenario scenario, Shard shard) {
    this.scenario = scenario;
    this.phase = scenario.phase;
    this.shard = shard;
    throughput = new ThroughputRecorder(scenario, shard);
    hiddenWaits = new HiddenWaitRecorder(scenario, shard);
  }

  private LatencyRecorder(LatencyRecorder other) {
    scenario = other.scenario;
    phase = other.phase;
    shard = other.shard;
    throughput = other.throughput;
    hiddenWaits = other.hiddenWaits;
    due = other.due;
    lag = other.lag;
    queued = other.queued;
    excluded = other.excluded;
    excludedPauses = other.excludedPauses;
    excludedStalls = other.excludedStalls;
    resumedAt = other.resumedAt;
  }

  /** A copy that can still record this iteration's frames after the user has moved on. */
  LatencyRecorder snapshot() {
    return new LatencyRecorder(this);
  }

  /** Makes the next iteration a scheduled one. {@code due} is in the phase's time. */
  void assign(long due, long queued) {
    this.due = due;
    this.queued = queued;
  }

  void unassign() {
    assign(NEVER, 0);
  }

  /** Counts an iteration that was assigned and never began. */
  void recordMissed(long now) {
    if (due != NEVER) {
      scenario.recordMissed(shard, due, 1, Math.max(0, phase.times.since(now) - due), queued);
    }
  }

  StepFrame beginIteration(long now) {
    lag = due == NEVER ? 0 : Math.max(0, phase.times.since(now) - due);
    queued = Math.min(queued, lag);
    StepFrame frame = begin(scenario.name(), now, true, false);
    if (due != NEVER) {
      shard.window(frame.window).lag().add(lag - queued);
    }
    return frame;
  }

  StepFrame begin(String name, long now, boolean first, boolean protocolTimed) {
    StepFrame frame = new StepFrame(name, now);
    frame.startsIteration = first;
    frame.protocolTimed = protocolTimed;
    frame.origin = phase.times.since(now) - (first ? lag : 0);
    frame.window = scenario.profile.window(frame.origin);
    frame.windowEdge =
        Math.min(scenario.profile.windowEnd(frame.origin), frame.origin | FORCED_EDGE_MASK);
    frame.excluded = excluded;
    frame.paused = paused(frame, now);
    frame.stalled = stalled(frame);
    return frame;
  }

  /** {@code userFreeAt} is before {@code now} if an asynchronous step outlasted the code. */
  void endIteration(
      StepFrame frame, Status status, @Nullable ErrorCount error, long now, long userFreeAt) {
    Window window = shard.window(frame.window);
    Outcomes started = window.started();
    long latency = record(started, frame, status, now);
    if (!frame.group) {
      endStep(frame, status, error, now);
    } else if (error != null) {
      window.error(error);
    }
    if (due != NEVER) {
      recordScheduled(frame, userFreeAt);
      if (status != Status.CUT) {
        throughput.scheduledIteration(frame, status == Status.OK, latency);
      }
      return;
    }
    if (scenario.hasOtherScenarios) {
      window.scenario(scenario.name()).count(1);
    }
    long ended = phase.times.since(now);
    if (status == Status.OK && staysInside(frame, ended)) {
      started.addCompleted(1);
    } else if (status == Status.OK) {
      throughput.spread(whileServed(frame, true, ended), ended, Window::started);
    }
  }

  void endStep(StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    long ended = phase.times.since(at);
    boolean unanswered = status == Status.TIMED_OUT || status == Status.CUT;
    Window window = shard.window(unanswered ? windowOfUnanswered(frame, ended) : frame.window);
    Outcomes step = window.step(frame.name, frame.group);
    long latency = record(step, frame, status, at);
    if (frame.protocolTimed) {
      step.markAsRequest();
    }
    if (frame.observer != null) {
      frame.observer.ended(window, status, latency);
    }
    if (error != null) {
      window.error(error);
    }
    boolean inside = staysInside(frame, ended);
    if (!inside) {
      hiddenWaits.carryIntoLaterWindows(frame, waitingSince(frame), ended, latency - netLatency);
    }
    if (due != NEVER) {
      throughput.scheduledStep(frame, status, latency, ended);
      return;
    }
    if (!frame.group) {
      hiddenWaits.detectStall(frame, status, ended, netLatency);
    }
    if (status == Status.OK && inside) {
      step.addCompleted(1);
    } else if (status == Status.OK) {
      throughput.spread(
          whileServed(frame, false, ended), ended, each -> each.step(frame.name, frame.group));
    }
  }

  /** A warm-up step that was still unanswered when measuring began fails in the first stage. */
  private String windowOfUnanswered(StepFrame frame, long ended) {
    long warmup = scenario.profile.warmup();
    boolean measured = frame.origin < warmup && warmup < Math.min(ended, scenario.loadEnd());
    return measured ? scenario.profile.window(warmup) : frame.window;
  }

  /** A think time from before the step began does not shorten its wait for a user. */
  private long waitingSince(StepFrame step) {
    return step.protocolTimed || excluded == step.excluded ? step.origin : resumedAt;
  }

  /** Moves a closed load's success to the time in which the target served it, without the wait. */
  private StepFrame whileServed(StepFrame frame, boolean iteration, long ended) {
    frame.origin = scenario.minDurations.servedFrom(frame, iteration, ended);
    return frame;
  }

  private boolean staysInside(StepFrame frame, long ended) {
    return ended < Math.min(frame.windowEdge, phase.times.loadEnd());
  }

  void cutWhileThinking(StepFrame iteration, long thinkingUntil) {
    shard.window(iteration.window).cutWhileThinking();
    if (due != NEVER) {
      recordScheduled(iteration, thinkingUntil);
      throughput.scheduledIteration(iteration, false, NEVER);
    } else if (scenario.hasOtherScenarios) {
      shard.window(iteration.window).scenario(scenario.name()).count(1);
    }
  }

  /** Leaves the time until {@link #resume} out of the open steps' latency. */
  void suspend(long now, List<StepFrame> open) {
    long time = phase.times.since(now);
    for (StepFrame step : open) {
      if (!step.protocolTimed && time >= step.windowEdge) {
        hiddenWaits.carryIntoLaterWindows(
            step, waitingSince(step), time, paused(step, now) - step.paused);
      }
    }
    exclude(now, -1);
  }

  void resume(long now) {
    exclude(now, 1);
    resumedAt = phase.times.since(now);
  }

  /** How long a frame has taken so far, without think time and pauses. */
  long age(StepFrame frame, long now) {
    return now - frame.start - (excluded - frame.excluded) - (paused(frame, now) - frame.paused);
  }

  private void exclude(long now, int sign) {
    excluded += sign * now;
    excludedPauses += sign * phase.pauses.total(now);
    excludedStalls += sign * shard.stalledNanos();
  }

  private long paused(StepFrame frame, long now) {
    return phase.pauses.total(now) - (frame.protocolTimed ? 0 : excludedPauses);
  }

  private long stalled(StepFrame frame) {
    return shard.stalledNanos() - (frame.protocolTimed ? 0 : excludedStalls);
  }

  /**
   * Records three times, and returns the latency.
   *
   * <pre>
   * service = end - start - untimed code and think time
   * latency = service + start lag (for the first frame of a scheduled iteration)
   * net     = service - generator delays + the part of the lag in which no user was free
   * </pre>
   */
  private long record(Outcomes outcomes, StepFrame frame, Status status, long at) {
    long service =
        Math.max(0, at - frame.start - (frame.protocolTimed ? 0 : excluded - frame.excluded));
    long stalls = stalled(frame) - frame.stalled;
    long generatorDelay =
        paused(frame, at)
            - frame.paused
            + (frame.protocolTimed ? Math.min(stalls, MAX_TIMESTAMP_DELAY) : stalls);
    netLatency =
        service - Math.clamp(generatorDelay, 0, service) + (frame.startsIteration ? queued : 0);
    long latency = service + (frame.startsIteration ? lag : 0);
    outcomes.add(status, latency, service, netLatency);
    return latency;
  }

  private void recordScheduled(StepFrame frame, long heldUntil) {
    Window window = shard.window(frame.window);
    window.scenario(scenario.name()).count(1);
    long held = heldUntil - frame.start + scenario.meanThinkNanos;
    // Only the median and mean are read, so six bits are enough, and keep the history small.
    int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(held) - 6);
    window.held(frame.name).add(held >> dropped << dropped);
  }
}
