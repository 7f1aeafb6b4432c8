package dev.proofload.engine.executor;

import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.PauseDetector;
import dev.proofload.engine.schedule.Schedule;

/** The iterations of a schedule that have not started. Each is taken or missed, exactly once. */
final class Backlog {
  /** Missed arrivals are counted in runs whose waits differ by less than one part in this many. */
  private static final int RESOLUTION = 2000;

  private final ScenarioExecutor executor;
  private final RunningPhase phase;
  private final Schedule schedule;
  private long pausedWhenOnTime;
  private boolean closed;

  Backlog(ScenarioExecutor executor, Schedule schedule) {
    this.executor = executor;
    this.phase = executor.phase;
    this.schedule = schedule;
    this.pausedWhenOnTime = phase.pauses.total(phase.machine.now());
  }

  synchronized long due() {
    return schedule.due();
  }

  /** Whether anything may yet start. Until the load ends, a live load change can add more. */
  synchronized boolean open(long now) {
    return hasMore(now) || (now < executor.loadEnd() && !schedule.exhausted() && !closed);
  }

  synchronized void reschedule() {
    schedule.changeProfile(executor.profile, phase.times.now());
  }

  private boolean hasMore(long now) {
    return !closed && schedule.due() < executor.loadEnd() && now < phase.times.startBy();
  }

  /**
   * Assigns the oldest iteration to a user, if one is due.
   *
   * @param freeSince since when a user has been free for it; the generator did not cause a wait
   *     before then
   */
  synchronized boolean take(VirtualUser user, long now, long freeSince) {
    long due = schedule.due();
    if (due > now || !hasMore(now)) {
      return false;
    }
    long paused = phase.pauses.total(phase.times.machineTime(now));
    if (now - due < PauseDetector.TICK) {
      pausedWhenOnTime = paused;
    }
    user.assign(due, freeSince > due ? withoutPauses(freeSince - due, paused) : 0);
    schedule.skip(1);
    return true;
  }

  synchronized void countMissed(long now) {
    closed = true;
    long paused = phase.pauses.total(phase.times.machineTime(now));
    for (long due = schedule.due(); due < executor.loadEnd(); due = schedule.due()) {
      long waited = Math.max(0, now - due);
      long edge = Math.min(executor.profile.windowEnd(due), executor.loadEnd());
      long count = schedule.countBefore(Math.min(edge, due + waited / RESOLUTION));
      executor.recordMissed(
          phase.shards.getFirst(), due, count, waited, withoutPauses(waited, paused));
      schedule.skip(count);
    }
  }

  /**
   * Subtracts all pauses since the schedule was last on time, since their backlog outlasts them.
   */
  private long withoutPauses(long wait, long paused) {
    return Math.clamp(wait - (paused - pausedWhenOnTime), 0, wait);
  }
}
