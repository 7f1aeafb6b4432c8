package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Result.ErrorCount;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import org.jspecify.annotations.Nullable;

/**
 * Works out what one user's iterations and steps took, and enters it in its lane's figures. Times
 * are the machine's. The caller holds the lane's monitor.
 */
final class Timesheet {
  /** A loop is freed from a stuck user within this long, so no reply is stamped later than that. */
  private static final long WORST_STAMP_DELAY = 20_000_000;

  private final Crew crew;
  private final Phase phase;
  private final Lane lane;
  private long due = NEVER;
  private long lag;

  /** The part of the lag in which no user was free. */
  private long queued;

  // Running totals of what is outside latency, and of the generator's delays during it.
  private long excluded;
  private long excludedPauses;
  private long excludedStalls;

  Timesheet(Crew crew, Lane lane) {
    this.crew = crew;
    this.phase = crew.phase;
    this.lane = lane;
  }

  /** Makes the next iteration a scheduled one. {@code due} is in the phase's time. */
  void assign(long due, long queued) {
    this.due = due;
    this.queued = queued;
  }

  void unassign() {
    assign(NEVER, 0);
  }

  /** Counts an iteration that was assigned and never began. */
  void miss(long now) {
    if (due != NEVER) {
      Backlog.miss(crew, lane, due, 1, Math.max(0, phase.term.since(now) - due), queued);
    }
  }

  Frame beginIteration(long now) {
    lag = due == NEVER ? 0 : Math.max(0, phase.term.since(now) - due);
    queued = Math.min(queued, lag);
    Frame frame = begin(crew.name(), now, true, false);
    if (due != NEVER) {
      lane.window(frame.window).lag().add(lag - queued);
    }
    return frame;
  }

  Frame begin(String name, long now, boolean first, boolean stamped) {
    Frame frame = new Frame(name, now);
    frame.first = first;
    frame.stamped = stamped;
    frame.window = crew.timeline.window(phase.term.since(now) - (first ? lag : 0));
    frame.excluded = excluded;
    frame.paused = paused(frame, now);
    frame.stalled = stalled(frame);
    return frame;
  }

  void endIteration(Frame frame, End end, @Nullable ErrorCount error, long now) {
    Window window = lane.window(frame.window);
    record(window.started(), frame, end, now);
    if (end == End.OK && begunUnderLoad(frame)) {
      (scheduled(frame) ? begunIn(frame) : window).started().begin();
    }
    if (!frame.group) {
      endStep(frame, end, null, now);
    }
    if (error != null) {
      window.error(error);
    }
    recordHeld(frame, now);
  }

  void endStep(Frame frame, End end, @Nullable ErrorCount error, long at) {
    Window window = lane.window(frame.window);
    Outcomes step = window.step(frame.name, frame.group);
    long latency = record(step, frame, end, at);
    if (frame.observer != null) {
      frame.observer.ended(window, end, latency);
    }
    if (begunUnderLoad(frame)) {
      (scheduled(frame) ? begunIn(frame).step(frame.name, frame.group) : step).begin();
    }
    if (error != null) {
      window.error(error);
    }
  }

  void cutWhileThinking(Frame iteration, long thinkingUntil) {
    lane.window(iteration.window).cutWhileThinking();
    recordHeld(iteration, thinkingUntil);
  }

  /** Leaves the time until {@link #resume} out of latency. */
  void suspend(long now) {
    exclude(now, -1);
  }

  void resume(long now) {
    exclude(now, 1);
  }

  /** How long a frame has taken so far, without think time and pauses. */
  long age(Frame frame, long now) {
    return now - frame.start - (excluded - frame.excluded) - (paused(frame, now) - frame.paused);
  }

  private void exclude(long now, int sign) {
    excluded += sign * now;
    excludedPauses += sign * phase.pauses.total(now);
    excludedStalls += sign * lane.stalledNanos();
  }

  private long paused(Frame frame, long now) {
    return phase.pauses.total(now) - (frame.stamped ? 0 : excludedPauses);
  }

  private long stalled(Frame frame) {
    return lane.stalledNanos() - (frame.stamped ? 0 : excludedStalls);
  }

  /** Returns the latency. */
  private long record(Outcomes outcomes, Frame frame, End end, long at) {
    long service = Math.max(0, at - frame.start - (frame.stamped ? 0 : excluded - frame.excluded));
    long stalls = stalled(frame) - frame.stalled;
    long ours =
        paused(frame, at)
            - frame.paused
            + (frame.stamped ? Math.min(stalls, WORST_STAMP_DELAY) : stalls);
    long net = service - Math.clamp(ours, 0, service);
    long latency = service + (frame.first ? lag : 0);
    outcomes.add(end, latency, service, net + (frame.first ? queued : 0));
    return latency;
  }

  private boolean begunUnderLoad(Frame frame) {
    return phase.term.since(frame.start) < crew.loadEnd();
  }

  private boolean scheduled(Frame frame) {
    return frame.first && due != NEVER;
  }

  /** A rate counts what actually started in a window, so a backlog cannot flatter it. */
  private Window begunIn(Frame frame) {
    return lane.window(crew.timeline.window(phase.term.since(frame.start)));
  }

  private void recordHeld(Frame frame, long until) {
    if (due != NEVER) {
      long held = until - frame.start + crew.meanRest;
      // Only the median is read, so six bits are enough, and keep the history small.
      int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(held) - 6);
      lane.window(frame.window).held(frame.name).add(held >> dropped << dropped);
    }
  }
}
