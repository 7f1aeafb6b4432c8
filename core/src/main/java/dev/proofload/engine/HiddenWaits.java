package dev.proofload.engine;

import dev.proofload.figures.Outcomes.End;

/**
 * Records one user's waits that its samples would not show: those that last into a later window,
 * and a closed load's stalls. Times are the phase's. The caller holds the lane's monitor.
 */
final class HiddenWaits {
  private final Crew crew;
  private final Lane lane;
  private final int laneNumber;

  HiddenWaits(Crew crew, Lane lane) {
    this.crew = crew;
    this.lane = lane;
    laneNumber = crew.phase.lanes.indexOf(lane);
  }

  /**
   * Shows an unbroken wait in each later window that it reaches, from that window's start.
   *
   * @param ours how much of the step's time the generator may have caused
   */
  void carry(Frame step, long from, long until, long ours) {
    Timeline timeline = crew.timeline;
    long end = Math.min(until, crew.loadEnd());
    for (long time = Math.max(from, timeline.windowEnd(step.origin));
        time < end;
        time = timeline.windowEnd(time)) {
      long windowEnd = timeline.windowEnd(time);
      // The sum starts anew in each window, and is kept across think times inside one.
      step.carried = (step.carriedUntil == windowEnd ? step.carried : 0) + until - time;
      step.carriedUntil = windowEnd;
      lane.window(timeline.window(time))
          .step(step.name, step.group)
          .waited(step.carried, Math.max(0, step.carried - ours));
    }
  }

  /** Takes the end of a closed load's step that wraps none. */
  void detectStall(Frame step, End end, long ended, long net) {
    StallDetector.Stall stall = crew.stalls.ended(laneNumber, ended, net);
    if (stall != null) {
      record(stall, step, end == End.OK || end == End.FAILED, Math.max(stall.from(), ended - net));
    }
  }

  private void record(StallDetector.Stall stall, Frame step, boolean answered, long from) {
    Timeline timeline = crew.timeline;
    long end = Math.min(stall.until(), crew.loadEnd());
    for (Frame frame = step;
        frame != null && (frame.equals(step) || frame.counts());
        frame = frame.parent) {
      boolean shared;
      synchronized (stall.steps()) {
        shared = !stall.steps().isEmpty();
        if (!stall.steps().add(frame.name)) {
          continue;
        }
      }
      for (long time = from; time < end; time = timeline.windowEnd(time)) {
        long until = Math.min(end, timeline.windowEnd(time));
        lane.window(timeline.window(time))
            .stalls(frame.name, shared)
            .add(stall.until() - time, stall.until() - until, answered);
      }
    }
  }
}
