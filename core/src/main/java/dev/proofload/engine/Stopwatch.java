package dev.proofload.engine;

import dev.proofload.Result.ErrorCount;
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
 * Follows one user's iterations and steps as they begin and end. Times here are the machine's. The
 * lane's monitor guards everything, since the engine's clock cuts an iteration from outside.
 */
final class Stopwatch {
  private final Crew crew;
  private final Lane lane;
  private final Timesheet sheet;
  private final List<Frame> open = new ArrayList<>(2);
  private @Nullable Frame iteration;

  /** The step that the user's own thread is in, or else the iteration. */
  private @Nullable Frame current;

  private int excluding;
  private long suspendedAt;
  private long thinkingUntil = Long.MIN_VALUE;
  private boolean closed;

  Stopwatch(Crew crew, Lane lane) {
    this.crew = crew;
    this.lane = lane;
    sheet = new Timesheet(crew, lane);
  }

  /** Makes the next iteration a scheduled one. {@code due} is in the phase's time. */
  void assign(long due, long queued) {
    synchronized (lane) {
      sheet.assign(due, queued);
    }
  }

  /** Returns false once the user has been cut. */
  boolean beginIteration(long now) {
    synchronized (lane) {
      if (closed) {
        return false;
      }
      iteration = sheet.beginIteration(now);
      current = iteration;
      return true;
    }
  }

  /** {@code error} is null if there was none, or if a step has already counted it. */
  void endIteration(End end, @Nullable ErrorCount error, long now) {
    synchronized (lane) {
      if (iteration != null) {
        sheet.endIteration(iteration, end, error, now);
      }
      reset();
    }
  }

  /** Drops the iteration as though it had never been due. Steps that have ended still count. */
  void forget() {
    synchronized (lane) {
      reset();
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
      crew.owns(name);
      Frame frame = sheet.begin(name, now, outer.first && !outer.group, stamped);
      frame.parent = outer;
      outer.group = true;
      for (Frame around = outer; around.parent != null; around = around.parent) {
        if (around.name.equals(name)) {
          around.name = name + Window.GROUP_SUFFIX;
          crew.owns(around.name);
        }
      }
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
        sheet.endStep(frame, end, error, at);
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
        change.accept(lane.window(crew.timeline.window(crew.phase.term.since(at))));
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
      return frame == null || frame.group || excluding > 0 ? 0 : sheet.age(frame, now);
    }
  }

  void count(Frame frame, String counter, long amount) {
    synchronized (lane) {
      if (frame.counts() && !closed) {
        lane.window(frame.window).count(counter, amount);
      }
    }
  }

  /** Outside the figures, this only makes the counter known. */
  void count(String counter, long amount, long now) {
    synchronized (lane) {
      boolean counted = iteration != null && excluding == 0;
      long time = counted ? crew.phase.term.since(now) : crew.timeline.warmup();
      lane.window(crew.timeline.window(time)).count(counter, counted ? amount : 0);
    }
  }

  void time(Frame frame, String timer, long nanos) {
    synchronized (lane) {
      if (frame.counts() && !closed) {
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
        sheet.suspend(now, open);
      }
    }
  }

  void resume(long now) {
    synchronized (lane) {
      if (--excluding == 0) {
        thinkingUntil = Long.MIN_VALUE;
        sheet.resume(now);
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
      if (frame == null) {
        sheet.miss(now);
      } else if (thinkingUntil != Long.MIN_VALUE) {
        sheet.cutWhileThinking(frame, Math.max(now, thinkingUntil));
      } else {
        if (excluding > 0) {
          // Set-up that never returned is no longer set-up: the iteration waited for it.
          sheet.resume(suspendedAt);
        }
        boolean told = false;
        for (Frame step : open.reversed()) {
          sheet.endStep(step, End.CUT, told && step.group ? null : errorIn.apply(step.name), now);
          told = true;
        }
        sheet.endIteration(frame, End.CUT, told ? null : errorIn.apply(frame.name), now);
      }
      reset();
      closed = true;
    }
  }

  private void reset() {
    open.clear();
    iteration = null;
    current = null;
    sheet.unassign();
  }
}
