package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Result.ErrorCount;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out what one user's iterations and steps took, and enters it in its lane's figures. Times
 * are the machine's. The caller holds the lane's monitor.
 */
final class Timesheet {
  /** A loop is freed from a stuck user within this long, so no reply is stamped later than that. */
  private static final long WORST_STAMP_DELAY = 20_000_000;

  /**
   * About every 130 ms, a step takes the path for crossing a window's edge. The JIT leaves out a
   * path that was never taken, and would throw away its compiled code just as measuring begins.
   */
  private static final long REGULAR_EDGE = (1 << 27) - 1;

  private final Crew crew;
  private final Phase phase;
  private final Lane lane;
  private final Throughput throughput;
  private final HiddenWaits hiddenWaits;
  private long due = NEVER;
  private long lag;

  /** The part of the lag in which no user was free. */
  private long queued;

  // Running totals of what is outside latency, and of the generator's delays during it.
  private long excluded;
  private long excludedPauses;
  private long excludedStalls;
  private long resumedAt;

  /** The latency of the frame that was last recorded, without the generator's delays. */
  private long net;

  Timesheet(Crew crew, Lane lane) {
    this.crew = crew;
    this.phase = crew.phase;
    this.lane = lane;
    throughput = new Throughput(crew, lane);
    hiddenWaits = new HiddenWaits(crew, lane);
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
    frame.origin = phase.term.since(now) - (first ? lag : 0);
    frame.window = crew.timeline.window(frame.origin);
    frame.edge = Math.min(crew.timeline.windowEnd(frame.origin), frame.origin | REGULAR_EDGE);
    frame.excluded = excluded;
    frame.paused = paused(frame, now);
    frame.stalled = stalled(frame);
    return frame;
  }

  void endIteration(Frame frame, End end, @Nullable ErrorCount error, long now) {
    Window window = lane.window(frame.window);
    Outcomes started = window.started();
    long latency = record(started, frame, end, now);
    if (!frame.group) {
      endStep(frame, end, error, now);
    } else if (error != null) {
      window.error(error);
    }
    if (due != NEVER) {
      recordScheduled(frame, now);
      if (end != End.CUT) {
        throughput.scheduledIteration(frame, end == End.OK, latency);
      }
      return;
    }
    if (crew.sideBySide) {
      window.scenario(crew.name()).count(1);
    }
    long ended = phase.term.since(now);
    if (end == End.OK && staysInside(frame, ended)) {
      started.complete(1);
    } else if (end == End.OK) {
      throughput.spread(whileServed(frame, true, ended), ended, Window::started);
    }
  }

  void endStep(Frame frame, End end, @Nullable ErrorCount error, long at) {
    long ended = phase.term.since(at);
    boolean unanswered = end == End.TIMED_OUT || end == End.CUT;
    Window window = lane.window(unanswered ? windowOfUnanswered(frame, ended) : frame.window);
    Outcomes step = window.step(frame.name, frame.group);
    long latency = record(step, frame, end, at);
    if (frame.stamped) {
      step.markAsRequest();
    }
    if (frame.observer != null) {
      frame.observer.ended(window, end, latency);
    }
    if (error != null) {
      window.error(error);
    }
    boolean inside = staysInside(frame, ended);
    if (!inside) {
      hiddenWaits.carry(frame, waitingSince(frame), ended, latency - net);
    }
    if (due != NEVER) {
      throughput.scheduledStep(frame, end, latency, ended);
      return;
    }
    if (!frame.group) {
      hiddenWaits.detectStall(frame, end, ended, net);
    }
    if (end == End.OK && inside) {
      step.complete(1);
    } else if (end == End.OK) {
      throughput.spread(
          whileServed(frame, false, ended), ended, each -> each.step(frame.name, frame.group));
    }
  }

  /** A step of the warm-up that was still unanswered when measuring began is the run's failure. */
  private String windowOfUnanswered(Frame frame, long ended) {
    long warmup = crew.timeline.warmup();
    boolean measured = frame.origin < warmup && warmup < Math.min(ended, crew.loadEnd());
    return measured ? crew.timeline.window(warmup) : frame.window;
  }

  /** A think time from before the step began does not shorten its wait for a user. */
  private long waitingSince(Frame step) {
    return step.stamped || excluded == step.excluded ? step.origin : resumedAt;
  }

  /** Has a closed load's success count only over the time in which the target served it. */
  private Frame whileServed(Frame frame, boolean iteration, long ended) {
    if (crew instanceof Regulars regulars) {
      frame.origin = regulars.shortestRuns.servedFrom(frame, iteration, ended);
    }
    return frame;
  }

  private boolean staysInside(Frame frame, long ended) {
    return ended < Math.min(frame.edge, phase.term.loadEnd());
  }

  void cutWhileThinking(Frame iteration, long thinkingUntil) {
    lane.window(iteration.window).cutWhileThinking();
    if (due != NEVER) {
      recordScheduled(iteration, thinkingUntil);
      throughput.scheduledIteration(iteration, false, NEVER);
    } else if (crew.sideBySide) {
      lane.window(iteration.window).scenario(crew.name()).count(1);
    }
  }

  /** Leaves the time until {@link #resume} out of the open steps' latency. */
  void suspend(long now, List<Frame> open) {
    long time = phase.term.since(now);
    for (Frame step : open) {
      if (!step.stamped && time >= step.edge) {
        hiddenWaits.carry(step, waitingSince(step), time, paused(step, now) - step.paused);
      }
    }
    exclude(now, -1);
  }

  void resume(long now) {
    exclude(now, 1);
    resumedAt = phase.term.since(now);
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
    net = service - Math.clamp(ours, 0, service) + (frame.first ? queued : 0);
    long latency = service + (frame.first ? lag : 0);
    outcomes.add(end, latency, service, net);
    return latency;
  }

  private void recordScheduled(Frame frame, long heldUntil) {
    Window window = lane.window(frame.window);
    window.scenario(crew.name()).count(1);
    long held = heldUntil - frame.start + crew.meanRest;
    // Only the median and mean are read, so six bits are enough, and keep the history small.
    int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(held) - 6);
    window.held(frame.name).add(held >> dropped << dropped);
  }
}
