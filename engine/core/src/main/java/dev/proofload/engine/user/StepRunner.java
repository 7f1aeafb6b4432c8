package dev.proofload.engine.user;

import dev.proofload.BadInput;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepFrame;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.spi.StepSpan;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one user's steps, and counts each failure once, in the innermost step that saw it. */
public final class StepRunner {
  /** Requests sent at once can fail together, before any of their failures is thrown. */
  private static final int MAX_COUNTED_FAILURES = 64;

  /** The step that each thread started by a scenario is in. */
  private static final ThreadLocal<@Nullable StepFrame> OTHER_THREAD_STEP = new ThreadLocal<>();

  private final UserContext user;
  private final RunningPhase phase;
  private final StepTracker tracker;
  private final UserParker parker;
  private volatile List<Throwable> counted = List.of();
  private volatile @Nullable ErrorCount lastError;

  StepRunner(UserContext user, RunningPhase phase, StepTracker tracker, UserParker parker) {
    this.user = user;
    this.phase = phase;
    this.tracker = tracker;
    this.parker = parker;
  }

  <T extends @Nullable Object, E extends Exception> T call(
      String name, MetricsRecorder.@Nullable Observer observer, User.Call<T, E> call) throws E {
    boolean own = parker.isOwner();
    StepFrame outer = own ? null : OTHER_THREAD_STEP.get();
    StepFrame frame = begin(name, false, own, outer);
    if (observer != null) {
      tracker.observe(frame, observer);
    }
    if (!own) {
      OTHER_THREAD_STEP.set(frame);
    }
    try {
      T value = call.call();
      succeed(frame, phase.machine.now());
      return value;
    } catch (Throwable failure) {
      fail(frame, failure, phase.machine.now());
      throw failure;
    } finally {
      if (!own) {
        OTHER_THREAD_STEP.set(outer);
      }
    }
  }

  StepSpan span(String name) {
    StepFrame frame = begin(name, true, false, parker.isOwner() ? null : OTHER_THREAD_STEP.get());
    return new StepSpan() {
      @Override
      public long start() {
        return frame.start;
      }

      @Override
      public void end(long at) {
        succeed(frame, at);
      }

      @Override
      public void fail(Throwable failure, long at) {
        StepRunner.this.fail(frame, failure, at);
      }

      @Override
      public void discard() {
        tracker.discard(frame);
      }

      @Override
      public void count(String counter, long amount) {
        tracker.count(frame, phase.counterNames.admit(counter, user), amount);
      }

      @Override
      public void time(String timer, long nanos) {
        tracker.time(frame, phase.counterNames.admit(timer, user), nanos);
      }
    };
  }

  /** {@code secrets} must be safe to read from any thread. */
  StepSpan asyncSpan(String name, Secrets secrets) {
    parker.throwIfStopped();
    StepFrame frame =
        tracker.beginAsync(
            phase.stepNames.admit(name, user),
            phase.machine.now(),
            parker.isOwner() ? null : OTHER_THREAD_STEP.get());
    return new AsyncSpan(phase, this, tracker, frame, user.id(), user.iterationsBegun(), secrets);
  }

  /** A scenario that waits for the step may throw its failure again, which is no new error. */
  void asyncStepFailed(long iteration, Throwable failure, ErrorCount error) {
    lastError = error;
    if (iteration == user.iterationsBegun()) {
      markCounted(failure);
    }
  }

  private synchronized void markCounted(Throwable failure) {
    List<Throwable> known = counted;
    List<Throwable> more =
        new ArrayList<>(known.subList(0, Math.min(MAX_COUNTED_FAILURES, known.size())));
    more.addFirst(failure);
    counted = more;
  }

  void beginIteration() {
    if (!counted.isEmpty()) {
      counted = List.of();
    }
  }

  public Status statusOf(Throwable failure) {
    return parker.overdue().isPresent() || ErrorClassifier.timedOut(failure)
        ? Status.TIMED_OUT
        : Status.FAILED;
  }

  /**
   * The error to count for a failure; null if it has been counted, is outside the metrics, or is
   * bad input.
   */
  public @Nullable ErrorCount errorOf(String step, Throwable failure, boolean counts) {
    // Whatever a passed deadline makes the code throw, the deadline is the cause.
    Throwable cause = parker.overdue().<Throwable>map(late -> late).orElse(failure);
    if (!Collections.disjoint(counted, ErrorClassifier.causeChain(cause))) {
      return null;
    }
    checkGeneratorFailure(cause, user);
    traceFailure(step, cause, user);
    if (!counts || isBadInput(cause)) {
      return null;
    }
    markCounted(cause);
    ErrorCount error = phase.errors.of(step, cause, user.id(), user);
    lastError = error;
    return error;
  }

  /**
   * Reports a failure that the target did not cause: bad input, or a generator out of resources.
   */
  public void checkGeneratorFailure(Throwable failure, Secrets secrets) {
    for (Throwable cause : ErrorClassifier.causeChain(failure)) {
      if (cause instanceof BadInput badInput) {
        String message = Redaction.ofSecrets(String.valueOf(badInput.getMessage()), secrets);
        phase.earlyEnd.refuse(new BadInput(message));
        return;
      }
    }
    ErrorClassifier.resourceShortage(failure).ifPresent(phase.events::fault);
  }

  static boolean isBadInput(Throwable failure) {
    return ErrorClassifier.causeChain(failure).stream().anyMatch(BadInput.class::isInstance);
  }

  void traceSuccess(StepFrame frame, long at, Secrets secrets) {
    if (phase.tracer != null) {
      String took = Numbers.millis((at - frame.start) / 1e6);
      phase.trace("ok: %s (%s)".formatted(frame.name, took), secrets);
    }
  }

  void traceFailure(String step, Throwable failure, Secrets secrets) {
    if (phase.tracer != null) {
      String cause = phase.errors.describe(failure, secrets);
      phase.trace("failed: %s: %s".formatted(step, cause), secrets);
    }
  }

  public String lastError() {
    ErrorCount error = lastError;
    return error == null ? "" : error.step() + ": " + error.kind();
  }

  private StepFrame begin(
      String name, boolean protocolTimed, boolean enter, @Nullable StepFrame parent) {
    parker.throwIfStopped();
    String safe = phase.stepNames.admit(name, user);
    return tracker.begin(safe, phase.machine.now(), protocolTimed, enter, parent);
  }

  private void succeed(StepFrame frame, long at) {
    tracker.end(frame, Status.OK, null, at);
    traceSuccess(frame, at, user);
  }

  private void fail(StepFrame frame, Throwable failure, long at) {
    if (!(failure instanceof IterationCut)) {
      ErrorCount error = errorOf(frame.name, failure, frame.isMeasured());
      tracker.end(frame, statusOf(failure), error, at);
    }
  }
}
