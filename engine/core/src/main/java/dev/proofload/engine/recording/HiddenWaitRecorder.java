package dev.proofload.engine.recording;

import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Outcomes.Status;

/**
 * Records the waits that a user's latency samples do not show: those that last into a later window,
 * and a closed load's stalls (coordinated omission). Times are relative to the phase's start. The
 * caller holds the shard's monitor.
 */
final class HiddenWaitRecorder {
  private final RunningScenario scenario;
  private final Shard shard;
  private final int shardIndex;

  HiddenWaitRecorder(RunningScenario scenario, Shard shard) {
    this.scenario = scenario;
    this.shard = shard;
    shardIndex = scenario.phase.shards.indexOf(shard);
  }

  /**
   * Shows an unbroken wait in each later window that it reaches, from that window's start.
   *
   * @param generatorDelay how much of the step's time the generator may have caused
   */
  void carryIntoLaterWindows(StepFrame step, long from, long until, long generatorDelay) {
    LoadProfile profile = scenario.profile;
    long end = Math.min(until, scenario.loadEnd());
    for (long time = Math.max(from, profile.windowEnd(step.origin));
        time < end;
        time = profile.windowEnd(time)) {
      long windowEnd = profile.windowEnd(time);
      // The sum starts anew in each window, and is kept across think times inside one.
      step.carriedWait = (step.carriedUntil == windowEnd ? step.carriedWait : 0) + until - time;
      step.carriedUntil = windowEnd;
      shard
          .window(profile.window(time))
          .step(step.name, step.group)
          .recordWait(step.carriedWait, Math.max(0, step.carriedWait - generatorDelay));
    }
  }

  /** Called when a closed load's leaf step ends. */
  void detectStall(StepFrame step, Status status, long ended, long net) {
    StallDetector.Stall stall = scenario.stalls.ended(shardIndex, ended, net);
    if (stall != null) {
      record(
          stall,
          step,
          status == Status.OK || status == Status.FAILED,
          Math.max(stall.from(), ended - net));
    }
  }

  private void record(StallDetector.Stall stall, StepFrame step, boolean answered, long from) {
    LoadProfile profile = scenario.profile;
    long end = Math.min(stall.until(), scenario.loadEnd());
    for (StepFrame frame = step;
        frame != null && (frame.equals(step) || frame.isMeasured());
        frame = frame.parent) {
      boolean shared;
      synchronized (stall.steps()) {
        shared = !stall.steps().isEmpty();
        if (!stall.steps().add(frame.name)) {
          continue;
        }
      }
      for (long time = from; time < end; time = profile.windowEnd(time)) {
        long until = Math.min(end, profile.windowEnd(time));
        shard
            .window(profile.window(time))
            .stalls(frame.name, shared)
            .add(stall.until() - time, stall.until() - until, answered);
      }
    }
  }
}
