package dev.proofload.engine.recording;

import dev.proofload.Result.ErrorCount;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import dev.proofload.spi.MetricsRecorder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one user's open iteration and steps. Times are on the machine's clock. The shard's monitor
 * guards everything, because the ticker cuts an iteration from another thread.
 */
public final class StepTracker {
  private final RunningScenario scenario;
  private final Shard shard;
  private final LatencyRecorder recorder;
  private final List<StepFrame> open = new ArrayList<>(2);
  private @Nullable StepFrame iteration;

  /** The step that the user's own thread is in, or else the iteration. */
  private @Nullable StepFrame current;

  /** Null until this user begins an asynchronous step. */
  private @Nullable AsyncSteps async;

  private int suspendDepth;
  private long suspendedAt;
  private long thinkingUntil = Long.MIN_VALUE;
  private boolean closed;

  public StepTracker(RunningScenario scenario, Shard shard) {
    this.scenario = scenario;
    this.shard = shard;
    recorder = new LatencyRecorder(scenario, shard);
  }

  /** Makes the next iteration a scheduled one. {@code due} is in the phase's time. */
  public void assign(long due, long queued) {
    synchronized (shard) {
      recorder.assign(due, queued);
    }
  }

  /** Returns false once the user has been cut. */
  public boolean beginIteration(long now) {
    synchronized (shard) {
      if (closed) {
        return false;
      }
      iteration = recorder.beginIteration(now);
      current = iteration;
      return true;
    }
  }

  /** {@code error} is null if there was none, or if a step has already counted it. */
  public void endIteration(Status status, @Nullable ErrorCount error, long now) {
    synchronized (shard) {
      if (iteration != null) {
        recordIteration(iteration, status, error, now);
      }
      reset();
    }
  }

  /** Drops the iteration as though it had never been due. Steps that have ended still count. */
  public void discardIteration() {
    synchronized (shard) {
      reset();
    }
  }

  /**
   * Begins a step inside {@code parent}, or else inside the current one. Outside the metrics, its
   * frame records nothing.
   *
   * @param protocolTimed whether a protocol gives its end time, and it wraps no steps
   * @param enter whether it becomes the current step
   */
  public StepFrame begin(
      String name, long now, boolean protocolTimed, boolean enter, @Nullable StepFrame parent) {
    synchronized (shard) {
      StepFrame outer = parent != null ? parent : current;
      if (outer == null || iteration == null || suspendDepth > 0) {
        return new StepFrame(name, now);
      }
      StepFrame frame = beginInside(outer, name, now, protocolTimed);
      outer.group = true;
      open.add(frame);
      if (enter) {
        current = frame;
      }
      return frame;
    }
  }

  /**
   * Begins a step that the user does not wait for. Its parent becomes a group only when the
   * parent's code ends, so the next step is also timed from when the iteration was due.
   */
  public StepFrame beginAsync(String name, long now, @Nullable StepFrame parent) {
    synchronized (shard) {
      StepFrame outer = parent != null ? parent : current;
      StepFrame whole = iteration;
      if (outer == null || whole == null || suspendDepth > 0) {
        return new StepFrame(name, now);
      }
      StepFrame frame = beginInside(outer, name, now, true);
      if (async == null) {
        async = new AsyncSteps(recorder);
      }
      async.begin(frame, whole, open);
      return frame;
    }
  }

  private StepFrame beginInside(StepFrame outer, String name, long now, boolean protocolTimed) {
    scenario.registerStep(name);
    StepFrame frame =
        recorder.begin(name, now, outer.startsIteration && !outer.group, protocolTimed);
    frame.parent = outer;
    for (StepFrame around = outer; around.parent != null; around = around.parent) {
      if (around.name.equals(name)) {
        around.name = name + Window.GROUP_SUFFIX;
        scenario.registerStep(around.name);
      }
    }
    return frame;
  }

  /** Returns whether this call recorded the step. */
  public boolean endAsync(StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    synchronized (shard) {
      return async != null && async.end(frame, status, error, at);
    }
  }

  public void discardAsync(StepFrame frame) {
    synchronized (shard) {
      if (async != null) {
        async.discard(frame);
      }
    }
  }

  public boolean hasUnfinishedAsync() {
    synchronized (shard) {
      return async != null && async.anyUnfinished();
    }
  }

  /** The action runs under the shard's monitor when the last asynchronous step ends. */
  public void whenAsyncFinished(Runnable action) {
    synchronized (shard) {
      if (async != null) {
        async.whenNoneLeft(action);
      }
    }
  }

  public void end(StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    synchronized (shard) {
      int index = open.lastIndexOf(frame);
      if (index >= 0) {
        open.remove(index);
        recordStep(frame, status, error, at);
        if (frame.equals(current)) {
          current = frame.parent;
        }
      }
    }
  }

  public void discard(StepFrame frame) {
    synchronized (shard) {
      open.remove(frame);
    }
  }

  public void observe(StepFrame frame, MetricsRecorder.Observer observer) {
    synchronized (shard) {
      frame.observer = observer;
    }
  }

  public void updateWindow(long at, Consumer<Window> change) {
    synchronized (shard) {
      if (iteration != null && suspendDepth == 0) {
        change.accept(shard.window(scenario.profile.window(scenario.phase.times.since(at))));
      }
    }
  }

  /** Drops the open steps, and goes on with the iteration. */
  public void dropSteps(long now) {
    synchronized (shard) {
      open.clear();
      if (async != null) {
        async.drop(StepFrame::isMeasured);
      }
      current = iteration;
      if (suspendDepth > 0) {
        suspendDepth = 1;
        resume(now);
      }
    }
  }

  /** How long the user has been in a leaf step; 0 if it is in none, or is thinking. */
  public long stepAge(long now) {
    synchronized (shard) {
      StepFrame frame = open.isEmpty() ? iteration : open.getLast();
      return frame == null || frame.group || suspendDepth > 0 ? 0 : recorder.age(frame, now);
    }
  }

  public void count(StepFrame frame, String counter, long amount) {
    synchronized (shard) {
      if (frame.isMeasured() && !closed) {
        shard.window(frame.window).count(counter, amount);
      }
    }
  }

  /** Outside the metrics, this only makes the counter known. */
  public void count(String counter, long amount, long now) {
    synchronized (shard) {
      boolean counted = iteration != null && suspendDepth == 0;
      long time = counted ? scenario.phase.times.since(now) : scenario.profile.warmup();
      shard.window(scenario.profile.window(time)).count(counter, counted ? amount : 0);
    }
  }

  public void time(StepFrame frame, String timer, long nanos) {
    synchronized (shard) {
      if (frame.isMeasured() && !closed) {
        shard.window(frame.window).timer(timer).add(Math.max(0, nanos));
      }
    }
  }

  /** Leaves the time until {@link #resume} out of latency. {@code thinkingUntil} may be past. */
  public void suspend(long now, long thinkingUntil) {
    synchronized (shard) {
      if (suspendDepth++ == 0) {
        this.thinkingUntil = thinkingUntil;
        suspendedAt = now;
        recorder.suspend(now, open);
      }
    }
  }

  public void resume(long now) {
    synchronized (shard) {
      if (--suspendDepth == 0) {
        thinkingUntil = Long.MIN_VALUE;
        recorder.resume(now);
      }
    }
  }

  /** When the current think time ends, or {@code Long.MIN_VALUE} if the user is not thinking. */
  public long thinkingUntil() {
    synchronized (shard) {
      return iteration == null ? Long.MIN_VALUE : thinkingUntil;
    }
  }

  /** The innermost step that is open. */
  public Optional<String> step() {
    synchronized (shard) {
      return open.isEmpty() ? Optional.empty() : Optional.of(open.getLast().name);
    }
  }

  /** Records all unfinished work as cut. Nothing is recorded after that. */
  public void cut(long now, Function<String, ErrorCount> errorIn) {
    synchronized (shard) {
      if (async != null) {
        async.cutAll(now, errorIn);
      }
      StepFrame frame = iteration;
      if (frame == null) {
        recorder.recordMissed(now);
      } else if (thinkingUntil != Long.MIN_VALUE && async != null && async.failedInside(frame)) {
        // Being cut while thinking is no error, but the failed step still fails its iteration.
        recorder.resume(now);
        async.defer(frame, Status.OK, null, now);
      } else if (thinkingUntil != Long.MIN_VALUE) {
        recorder.cutWhileThinking(frame, Math.max(now, thinkingUntil));
      } else {
        if (suspendDepth > 0) {
          // Untimed code that never returned counts as latency, since the iteration waited for it.
          recorder.resume(suspendedAt);
        }
        boolean errorCounted = false;
        for (StepFrame step : open.reversed()) {
          recordStep(
              step, Status.CUT, errorCounted && step.group ? null : errorIn.apply(step.name), now);
          errorCounted = true;
        }
        recordIteration(frame, Status.CUT, errorCounted ? null : errorIn.apply(frame.name), now);
      }
      reset();
      closed = true;
    }
  }

  private void recordStep(StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    if (async == null || !async.defer(frame, status, error, at)) {
      recorder.endStep(frame, status, error, at);
    }
  }

  private void recordIteration(
      StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    if (async == null || !async.defer(frame, status, error, at)) {
      recorder.endIteration(frame, status, error, at, at);
    }
  }

  private void reset() {
    open.clear();
    if (async != null) {
      async.drop(frame -> true);
    }
    iteration = null;
    current = null;
    recorder.unassign();
  }
}
