package dev.proofload.engine.recording;

import dev.proofload.Result.ErrorCount;
import dev.proofload.metrics.Outcomes.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One user's asynchronous steps, which may end on any thread and after their iteration's code has
 * returned. The groups and the iteration around such a step are recorded only once it has ended,
 * and they fail with it. Otherwise a lost message would leave a successful iteration, and the rule
 * on errors would pass. The caller holds the shard's monitor.
 */
final class AsyncSteps {
  /** An asynchronous step, or a group or iteration around one, that is not yet recorded. */
  private static final class Pending {
    final StepFrame frame;
    final @Nullable Pending parent;

    /** One for its own end, and one for each pending frame directly inside it. */
    int waitingFor = 1;

    Status status = Status.OK;
    long lastEnd = Long.MIN_VALUE;

    // Set at its own end. With no recorder it was dropped, and is not recorded.
    @Nullable LatencyRecorder recorder;
    @Nullable ErrorCount error;
    long ownEnd;

    Pending(StepFrame frame, @Nullable Pending parent) {
      this.frame = frame;
      this.parent = parent;
      if (parent != null) {
        parent.waitingFor++;
      }
    }

    /** Keeps the worst status and the latest end. */
    void include(Status other, long at) {
      status = other.compareTo(status) > 0 ? other : status;
      lastEnd = Math.max(lastEnd, at);
    }

    void release() {
      if (--waitingFor > 0) {
        return;
      }
      if (recorder != null && parent == null) {
        recorder.endIteration(frame, status, error, lastEnd, ownEnd);
      } else if (recorder != null) {
        recorder.endStep(frame, status, error, lastEnd);
      }
      if (parent != null) {
        parent.release();
      }
    }
  }

  private final LatencyRecorder recorder;
  private final Map<StepFrame, Pending> unfinished = new LinkedHashMap<>();

  /** The groups and the iteration whose code still runs, and that hold an asynchronous step. */
  private final Map<StepFrame, Pending> running = new LinkedHashMap<>(4);

  private @Nullable Runnable whenNoneLeft;

  AsyncSteps(LatencyRecorder recorder) {
    this.recorder = recorder;
  }

  /** {@code open} holds the steps whose code is running. */
  void begin(StepFrame step, StepFrame iteration, List<StepFrame> open) {
    Pending pending = new Pending(step, around(step, iteration, open));
    pending.recorder = recorder.snapshot();
    unfinished.put(step, pending);
  }

  private Pending around(StepFrame inner, StepFrame iteration, List<StepFrame> open) {
    StepFrame parent = inner.parent;
    // A thread that the scenario started may still be in a step of an earlier iteration.
    StepFrame outer = parent != null && open.contains(parent) ? parent : iteration;
    Pending pending = running.get(outer);
    if (pending == null) {
      pending = new Pending(outer, outer.isMeasured() ? around(outer, iteration, open) : null);
      running.put(outer, pending);
    }
    return pending;
  }

  /** Returns false if the step has already ended or been cut. */
  boolean end(StepFrame step, Status status, @Nullable ErrorCount error, long at) {
    Pending pending = unfinished.get(step);
    if (pending == null) {
      return false;
    }
    pending.error = error;
    for (Pending each = pending; each != null; each = each.parent) {
      each.include(status, at);
    }
    finish(pending);
    return true;
  }

  void discard(StepFrame step) {
    Pending pending = unfinished.get(step);
    if (pending != null) {
      pending.recorder = null;
      finish(pending);
    }
  }

  void cutAll(long now, Function<String, ErrorCount> errorIn) {
    for (StepFrame step : List.copyOf(unfinished.keySet())) {
      end(step, Status.CUT, errorIn.apply(step.name), now);
    }
  }

  private void finish(Pending step) {
    unfinished.remove(step.frame);
    step.release();
    if (unfinished.isEmpty() && whenNoneLeft != null) {
      whenNoneLeft.run();
    }
  }

  /**
   * Takes over the recording of a group or iteration whose code has ended.
   *
   * @return false if it holds no asynchronous step, so that the caller must record it
   */
  boolean defer(StepFrame frame, Status status, @Nullable ErrorCount error, long at) {
    Pending pending = running.remove(frame);
    if (pending == null) {
      return false;
    }
    frame.group = true;
    pending.recorder = recorder.snapshot();
    pending.error = error;
    pending.ownEnd = at;
    pending.include(status, at);
    pending.release();
    return true;
  }

  /** Gives up running frames that will never be ended. The steps inside them still count. */
  void drop(Predicate<StepFrame> which) {
    if (!running.isEmpty()) {
      running.keySet().stream().filter(which).toList().forEach(this::drop);
    }
  }

  private void drop(StepFrame frame) {
    Pending pending = running.remove(frame);
    if (pending != null) {
      pending.release();
    }
  }

  /** Whether an asynchronous step inside a running frame has failed. */
  boolean failedInside(StepFrame frame) {
    Pending pending = running.get(frame);
    return pending != null && pending.status != Status.OK;
  }

  boolean anyUnfinished() {
    return !unfinished.isEmpty();
  }

  void whenNoneLeft(Runnable action) {
    whenNoneLeft = action;
  }
}
