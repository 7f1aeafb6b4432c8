package dev.proofload.engine.recording;

import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts one user's completed work towards the rate of the window in which the target did it. Times
 * are the phase's. The caller holds the shard's monitor.
 */
final class ThroughputRecorder {
  private final RunningScenario scenario;
  private final Shard shard;

  ThroughputRecorder(RunningScenario scenario, Shard shard) {
    this.scenario = scenario;
    this.shard = shard;
  }

  /**
   * With no schedule, work that crosses a window's edge adds {@code time in the window / total
   * time} to each window. Counting it whole on one side could be wrong by one for each user.
   */
  void spread(StepFrame frame, long ended, Function<Window, Outcomes> outcomes) {
    LoadProfile profile = scenario.profile;
    long loadEnd = scenario.loadEnd();
    long until = Math.max(ended, frame.origin + 1);
    for (long from = frame.origin;
        from < Math.min(until, loadEnd);
        from = profile.windowEnd(from)) {
      long part = Math.min(until, Math.min(profile.windowEnd(from), loadEnd)) - from;
      outcomes
          .apply(shard.window(profile.window(from)))
          .addCompleted((double) part / (until - frame.origin));
    }
  }

  /** Under a schedule, works out a step's {@link StepFrame#delay} and counts it that much later. */
  void scheduledStep(StepFrame step, Status status, long latency, long ended) {
    LatencyBaseline baseline = scenario.baseline(step.name);
    if (status == Status.OK) {
      long lag = scenario.phase.times.since(step.start) - step.origin;
      baseline.addSuccess(step.origin, latency, latency - lag, ended);
    }
    long own = step.group && !baseline.known() ? 0 : baseline.delay(step.origin, latency);
    // Steps inside it may have run at the same time, so their delays need not add up.
    step.delay = Math.max(own, Math.min(step.delay, latency));
    if (step.parent != null) {
      step.parent.delay += step.delay;
    }
    Window window = servedIn(step);
    if (status == Status.OK && window != null) {
      window.step(step.name, step.group).addCompleted(1);
    }
  }

  /** Counts a scheduled iteration that was not cut, or was cut only while it thought. */
  void scheduledIteration(StepFrame iteration, boolean succeeded, long latency) {
    iteration.delay = Math.min(iteration.delay, latency);
    Window window = servedIn(iteration);
    if (window != null) {
      window.scenario(scenario.name()).countServed();
      window.started().addCompleted(succeeded ? 1 : 0);
    }
  }

  /** Null if the load had ended by then. */
  private @Nullable Window servedIn(StepFrame frame) {
    long time = frame.origin + frame.delay;
    return time < scenario.loadEnd() ? shard.window(scenario.profile.window(time)) : null;
  }
}
