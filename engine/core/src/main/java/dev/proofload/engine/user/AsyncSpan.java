package dev.proofload.engine.user;

import dev.proofload.Result.ErrorCount;
import dev.proofload.Secrets;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepFrame;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.spi.StepSpan;

/**
 * An asynchronous step as its protocol sees it. Any thread may end it while the user is in another
 * iteration, so it uses neither the user's present secrets nor its {@code within} deadline.
 *
 * @param iteration how many iterations the user had begun when the step began
 */
record AsyncSpan(
    RunningPhase phase,
    StepRunner steps,
    StepTracker tracker,
    StepFrame frame,
    int user,
    long iteration,
    Secrets secrets)
    implements StepSpan {
  @Override
  public long start() {
    return frame.start;
  }

  @Override
  public void end(long at) {
    if (tracker.endAsync(frame, Status.OK, null, at) || !frame.isMeasured()) {
      steps.traceSuccess(frame, at, secrets);
    }
  }

  @Override
  public void fail(Throwable failure, long at) {
    steps.checkGeneratorFailure(failure, secrets);
    ErrorCount error =
        frame.isMeasured() && !StepRunner.isBadInput(failure)
            ? phase.errors.of(frame.name, failure, user, secrets)
            : null;
    Status status = ErrorClassifier.timedOut(failure) ? Status.TIMED_OUT : Status.FAILED;
    boolean recorded = tracker.endAsync(frame, status, error, at);
    if (recorded && error != null) {
      steps.asyncStepFailed(iteration, failure, error);
    }
    if (recorded || !frame.isMeasured()) {
      steps.traceFailure(frame.name, failure, secrets);
    }
  }

  @Override
  public void discard() {
    tracker.discardAsync(frame);
  }

  @Override
  public void count(String counter, long amount) {
    tracker.count(frame, phase.counterNames.admit(counter, secrets), amount);
  }

  @Override
  public void time(String timer, long nanos) {
    tracker.time(frame, phase.counterNames.admit(timer, secrets), nanos);
  }
}
