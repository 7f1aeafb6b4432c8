package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Result.ErrorCount;
import dev.proofload.Think;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import dev.proofload.spi.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Times one user's iterations and steps into its lane's figures. Times here are the machine's. The
 * lane's monitor guards everything, since the engine's clock cuts an iteration from outside.
 */
final class Stopwatch {
  /** A loop is freed from a stuck user within this long, so no reply is stamped later than that. */
  private static final long WORST_STAMP_DELAY = 20_000_000;

  /** An iteration or a step that has begun. */
  static final class Frame {
    final String name;
    final long start;
    private @Nullable Frame parent;
    private String window = "";
    private boolean stamped;
    private boolean first;
    private boolean group;
    private long excluded;
    private long paused;
    private long stalled;
    private Recorder.@Nullable Observer observer;

    private Frame(String name, long start) {
      this.name = name;
      this.start = start;
    }
  }

  private final Crew crew;
  private final Phase phase;
  private final Lane lane;
  private final List<Frame> open = new ArrayList<>(2);
  private @Nullable Frame iteration;

  /** The step that the user's own thread is in, or else the iteration. */
  private @Nullable Frame current;

  private long due = NEVER;
  private long lag;

  /** The part of the lag in which no user was free. */
  private long queued;

  // Running totals of what is outside latency, and of the generator's delays during it.
  private long excluded;
  private long excludedPauses;
  private long excludedStalls;
  private int excluding;
  private long suspendedAt;
  private long thinkingUntil = Long.MIN_VALUE;
  private boolean closed;

  Stopwatch(Crew crew, Lane lane) {
    this.crew = crew;
    this.phase = crew.phase;
    this.lane = lane;
  }

  /** Makes the next iteration a scheduled one. {@code due} is in the phase's time. */
  void assign(long due, long queued) {
    synchronized (lane) {
      this.due = due;
      this.queued = queued;
    }
  }

  /** Returns false once the user has been cut. */
  boolean beginIteration(long now) {
    synchronized (lane) {
      if (closed) {
        return false;
      }
      lag = due == NEVER ? 0 : Math.max(0, phase.term.since(now) - due);
      queued = Math.min(queued, lag);
      Frame frame = frame(crew.name(), now, true, false);
      if (due != NEVER) {
        lane.window(frame.window).lag().add(lag - queued);
      }
      iteration = frame;
      current = frame;
      return true;
    }
  }

  /** {@code error} is null if there was none, or if a step has already counted it. */
  void endIteration(End end, @Nullable ErrorCount error, long now) {
    synchronized (lane) {
      Frame frame = iteration;
      if (frame != null) {
        Window window = lane.window(frame.window);
        record(window.started(), frame, end, now);
        if (end == End.OK) {
          countBegun(frame, Window::started);
        }
        if (!frame.group) {
          recordStep(frame, end, null, now);
        }
        if (error != null) {
          window.error(error);
        }
        recordHeld(frame, now);
      }
      forget();
    }
  }

  /** Drops the iteration as though it had never been due. Steps that have ended still count. */
  void forget() {
    synchronized (lane) {
      open.clear();
      iteration = null;
      current = null;
      due = NEVER;
      queued = 0;
    }
  }

  /**
   * Begins a step inside {@code parent}, or else inside the current one. Outside the figures, its
   * frame records nothing.
   *
   * @param stamped whether a protocol gives its end time, and it wraps no steps
   * @param enter whether it becomes the current step
   */
  Frame begin(String name, long now, boolean stamped, boolean enter, @Nullable Frame parent) {
    synchronized (lane) {
      Frame outer = parent != null ? parent : current;
      if (outer == null || iteration == null || excluding > 0) {
        return new Frame(name, now);
      }
      Frame frame = frame(name, now, outer.first && !outer.group, stamped);
      frame.parent = outer;
      outer.group = true;
      open.add(frame);
      if (enter) {
        current = frame;
      }
      return frame;
    }
  }

  void end(Frame frame, End end, @Nullable ErrorCount error, long at) {
    synchronized (lane) {
      int index = open.lastIndexOf(frame);
      if (index >= 0) {
        open.remove(index);
        recordStep(frame, end, error, at);
        if (frame.equals(current)) {
          current = frame.parent;
        }
      }
    }
  }

  void discard(Frame frame) {
    synchronized (lane) {
      open.remove(frame);
    }
  }

  void observe(Frame frame, Recorder.Observer observer) {
    synchronized (lane) {
      frame.observer = observer;
    }
  }

  void change(long at, Consumer<Window> change) {
    synchronized (lane) {
      if (iteration != null && excluding == 0) {
        change.accept(lane.window(crew.timeline.window(phase.term.since(at))));
      }
    }
  }

  /** Drops the open steps, and goes on with the iteration. */
  void dropSteps(long now) {
    synchronized (lane) {
      open.clear();
      current = iteration;
      if (excluding > 0) {
        excluding = 1;
        resume(now);
      }
    }
  }

  /** For how long the user has been in a step that wraps none; 0 if it is in none, or thinks. */
  long stepAge(long now) {
    synchronized (lane) {
      Frame frame = open.isEmpty() ? iteration : open.getLast();
      return frame == null || frame.group || excluding > 0
          ? 0
          : now - frame.start - (excluded - frame.excluded) - (paused(frame, now) - frame.paused);
    }
  }

  /** Whether a step is in the figures. */
  static boolean counts(Frame frame) {
    return frame.parent != null;
  }

  void count(Frame frame, String counter, long amount) {
    synchronized (lane) {
      if (counts(frame) && !closed) {
        lane.window(frame.window).count(counter, amount);
      }
    }
  }

  /** Outside the figures, this only makes the counter known. */
  void count(String counter, long amount, long now) {
    synchronized (lane) {
      boolean counted = iteration != null && excluding == 0;
      long time = counted ? phase.term.since(now) : crew.timeline.warmup();
      lane.window(crew.timeline.window(time)).count(counter, counted ? amount : 0);
    }
  }

  void time(Frame frame, String timer, long nanos) {
    synchronized (lane) {
      if (counts(frame) && !closed) {
        lane.window(frame.window).timer(timer).add(Math.max(0, nanos));
      }
    }
  }

  /** Leaves the time until {@link #resume} out of latency. {@code thinkingUntil} may be past. */
  void suspend(long now, long thinkingUntil) {
    synchronized (lane) {
      if (excluding++ == 0) {
        this.thinkingUntil = thinkingUntil;
        suspendedAt = now;
        exclude(now, -1);
      }
    }
  }

  void resume(long now) {
    synchronized (lane) {
      if (--excluding == 0) {
        thinkingUntil = Long.MIN_VALUE;
        exclude(now, 1);
      }
    }
  }

  /** When the think time that the user is in will end; long ago if it is in none. */
  long thinkingUntil() {
    synchronized (lane) {
      return iteration == null ? Long.MIN_VALUE : thinkingUntil;
    }
  }

  /** The innermost step that is open. */
  Optional<String> step() {
    synchronized (lane) {
      return open.isEmpty() ? Optional.empty() : Optional.of(open.getLast().name);
    }
  }

  /** Counts whatever is unfinished, and records nothing after that. */
  void cut(long now, Function<String, ErrorCount> errorIn) {
    synchronized (lane) {
      Frame frame = iteration;
      if (frame == null && due != NEVER) {
        Backlog.miss(crew, lane, due, 1, Math.max(0, phase.term.since(now) - due), queued);
      } else if (frame != null && thinkingUntil != Long.MIN_VALUE) {
        lane.window(frame.window).cutWhileThinking();
        recordHeld(frame, Math.max(now, thinkingUntil));
      } else if (frame != null) {
        if (excluding > 0) {
          // Set-up that never returned is no longer set-up: the iteration waited for it.
          exclude(suspendedAt, 1);
        }
        boolean told = false;
        for (Frame step : open.reversed()) {
          recordStep(step, End.CUT, told && step.group ? null : errorIn.apply(step.name), now);
          told = true;
        }
        endIteration(End.CUT, told ? null : errorIn.apply(frame.name), now);
      }
      forget();
      closed = true;
    }
  }

  private void exclude(long now, int sign) {
    excluded += sign * now;
    excludedPauses += sign * phase.pauses.total(now);
    excludedStalls += sign * lane.stalledNanos();
  }

  private Frame frame(String name, long now, boolean first, boolean stamped) {
    Frame frame = new Frame(name, now);
    frame.first = first;
    frame.stamped = stamped;
    frame.window = crew.timeline.window(phase.term.since(now) - (first ? lag : 0));
    frame.excluded = excluded;
    frame.paused = paused(frame, now);
    frame.stalled = stalled(frame);
    return frame;
  }

  private long paused(Frame frame, long now) {
    return phase.pauses.total(now) - (frame.stamped ? 0 : excludedPauses);
  }

  private long stalled(Frame frame) {
    return lane.stalledNanos() - (frame.stamped ? 0 : excludedStalls);
  }

  private void recordStep(Frame frame, End end, @Nullable ErrorCount error, long at) {
    Window window = lane.window(frame.window);
    record(window.step(frame.name, frame.group), frame, end, at);
    countBegun(frame, begunIn -> begunIn.step(frame.name, frame.group));
    if (error != null) {
      window.error(error);
    }
  }

  private void record(Outcomes outcomes, Frame frame, End end, long at) {
    long service = Math.max(0, at - frame.start - (frame.stamped ? 0 : excluded - frame.excluded));
    long stalls = stalled(frame) - frame.stalled;
    long ours =
        paused(frame, at)
            - frame.paused
            + (frame.stamped ? Math.min(stalls, WORST_STAMP_DELAY) : stalls);
    long net = service - Math.clamp(ours, 0, service);
    if (frame.observer != null) {
      frame.observer.ended(lane.window(frame.window), end, service + (frame.first ? lag : 0));
    }
    outcomes.add(end, service + (frame.first ? lag : 0), service, net + (frame.first ? queued : 0));
  }

  /** A rate counts what actually started in a window, so a backlog cannot flatter it. */
  private void countBegun(Frame frame, Function<Window, Outcomes> outcomes) {
    long start = phase.term.since(frame.start);
    if (start < crew.loadEnd()) {
      boolean late = frame.first && lag > 0;
      outcomes.apply(lane.window(late ? crew.timeline.window(start) : frame.window)).begin();
    }
  }

  private void recordHeld(Frame frame, long until) {
    if (due != NEVER) {
      Think rest = crew.part.load().think();
      long held = until - frame.start + (rest.least().toNanos() + rest.most().toNanos()) / 2;
      // Only the median is read, so six bits are enough, and keep the history small.
      int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(held) - 6);
      lane.window(frame.window).held(frame.name).add(held >> dropped << dropped);
    }
  }
}
