package dev.proofload.engine;

import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts one user's completed work towards the rate of the window in which the target did it. Times
 * are the phase's. The caller holds the lane's monitor.
 */
final class Throughput {
  private final Crew crew;
  private final Lane lane;

  Throughput(Crew crew, Lane lane) {
    this.crew = crew;
    this.lane = lane;
  }

  /**
   * With no schedule, work that crosses a window's edge counts on each side for its share of the
   * time. A whole one on either side would be wrong by one for each user.
   */
  void spread(Frame frame, long ended, Function<Window, Outcomes> figures) {
    Timeline timeline = crew.timeline;
    long loadEnd = crew.loadEnd();
    long until = Math.max(ended, frame.origin + 1);
    for (long from = frame.origin;
        from < Math.min(until, loadEnd);
        from = timeline.windowEnd(from)) {
      long part = Math.min(until, Math.min(timeline.windowEnd(from), loadEnd)) - from;
      figures
          .apply(lane.window(timeline.window(from)))
          .complete((double) part / (until - frame.origin));
    }
  }

  /** Under a schedule, works out a step's {@link Frame#delay} and counts it that much later. */
  void scheduledStep(Frame step, End end, long latency, long ended) {
    Baseline baseline = crew.baseline(step.name);
    if (end == End.OK) {
      long lag = crew.phase.term.since(step.start) - step.origin;
      baseline.learn(step.origin, latency, latency - lag, ended);
    }
    long own = step.group && !baseline.known() ? 0 : baseline.delay(step.origin, latency);
    // Steps inside it may have run at the same time, so their delays need not add up.
    step.delay = Math.max(own, Math.min(step.delay, latency));
    if (step.parent != null) {
      step.parent.delay += step.delay;
    }
    Window window = servedIn(step);
    if (end == End.OK && window != null) {
      window.step(step.name, step.group).complete(1);
    }
  }

  /** Counts a scheduled iteration that was not cut, or was cut only while it thought. */
  void scheduledIteration(Frame iteration, boolean succeeded, long latency) {
    iteration.delay = Math.min(iteration.delay, latency);
    Window window = servedIn(iteration);
    if (window != null) {
      window.scenario(crew.name()).serve();
      window.started().complete(succeeded ? 1 : 0);
    }
  }

  /** Null if the load had ended by then. */
  private @Nullable Window servedIn(Frame frame) {
    long time = frame.origin + frame.delay;
    return time < crew.loadEnd() ? lane.window(crew.timeline.window(time)) : null;
  }
}
