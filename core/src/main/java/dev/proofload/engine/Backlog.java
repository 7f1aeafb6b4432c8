package dev.proofload.engine;

import dev.proofload.Result;
import dev.proofload.figures.Window;

/** The iterations of a schedule that have not started. Each is taken or missed, exactly once. */
final class Backlog {
  /** Missed arrivals are counted in runs whose waits differ by less than one part in this many. */
  private static final int RESOLUTION = 2000;

  private final Crew crew;
  private final Phase phase;
  private final Schedule schedule;
  private long pausedWhenOnTime;
  private boolean writtenOff;

  Backlog(Crew crew, Schedule schedule) {
    this.crew = crew;
    this.phase = crew.phase;
    this.schedule = schedule;
    this.pausedWhenOnTime = phase.pauses.total(phase.machine.now());
  }

  synchronized long due() {
    return schedule.due();
  }

  /** Whether anything may yet start. Until the load ends, steering can always add more. */
  synchronized boolean open(long now) {
    return hasMore(now) || (now < crew.loadEnd() && !schedule.spent() && !writtenOff);
  }

  synchronized void retime() {
    schedule.follow(crew.timeline, phase.term.now());
  }

  private boolean hasMore(long now) {
    return !writtenOff && schedule.due() < crew.loadEnd() && now < phase.term.startBy();
  }

  /**
   * Assigns the oldest iteration to a user, if one is due.
   *
   * @param free since when a user has been there for it; a wait up to then is not the generator's
   */
  synchronized boolean take(Worker worker, long now, long free) {
    long due = schedule.due();
    if (due > now || !hasMore(now)) {
      return false;
    }
    long paused = phase.pauses.total(phase.term.machineTime(now));
    if (now - due < Pauses.TICK) {
      pausedWhenOnTime = paused;
    }
    worker.assign(due, free > due ? withoutPauses(free - due, paused) : 0);
    schedule.skip(1);
    return true;
  }

  synchronized void writeOff(long now) {
    writtenOff = true;
    long paused = phase.pauses.total(phase.term.machineTime(now));
    for (long due = schedule.due(); due < crew.loadEnd(); due = schedule.due()) {
      long waited = Math.max(0, now - due);
      long edge = Math.min(crew.timeline.windowEnd(due), crew.loadEnd());
      long count = schedule.countBefore(Math.min(edge, due + waited / RESOLUTION));
      miss(crew, phase.lanes.getFirst(), due, count, waited, withoutPauses(waited, paused));
      schedule.skip(count);
    }
  }

  static void miss(Crew crew, Lane lane, long due, long count, long waited, long net) {
    String sample = "due, but no user was free before the run ended";
    synchronized (lane) {
      Window window = lane.window(crew.timeline.window(due));
      window.missed().miss(count, waited, net);
      window.scenario(crew.name()).count(count);
      window.error(new Result.ErrorCount(crew.name(), "missed", count, sample, null));
    }
  }

  /** A pause of the generator makes a backlog, which then outlasts it. */
  private long withoutPauses(long wait, long paused) {
    return Math.clamp(wait - (paused - pausedWhenOnTime), 0, wait);
  }
}
