package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Result.ErrorCount;
import dev.proofload.User;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.spi.Recorder;
import dev.proofload.spi.Span;
import dev.proofload.text.Numbers;
import dev.proofload.text.Redaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one user's steps, and counts each failure once, in the innermost step that saw it. */
final class Steps {
  /** Requests sent at once can fail together, before any of their failures is thrown. */
  private static final int REMEMBERED = 64;

  /** The step that each thread started by a scenario is in. */
  private static final ThreadLocal<@Nullable Frame> ELSEWHERE = new ThreadLocal<>();

  private final Handle user;
  private final Phase phase;
  private final Stopwatch stopwatch;
  private final Parking parking;
  private volatile List<Throwable> counted = List.of();
  private volatile @Nullable ErrorCount lastError;

  Steps(Handle user, Phase phase, Stopwatch stopwatch, Parking parking) {
    this.user = user;
    this.phase = phase;
    this.stopwatch = stopwatch;
    this.parking = parking;
  }

  <T extends @Nullable Object, E extends Exception> T call(
      String name, Recorder.@Nullable Observer observer, User.Call<T, E> call) throws E {
    boolean own = parking.isOwner();
    Frame outer = own ? null : ELSEWHERE.get();
    Frame frame = begin(name, false, own, outer);
    if (observer != null) {
      stopwatch.observe(frame, observer);
    }
    if (!own) {
      ELSEWHERE.set(frame);
    }
    try {
      T value = call.call();
      succeed(frame, phase.machine.now());
      return value;
    } catch (Throwable failure) {
      fail(frame, failure, phase.machine.now());
      throw failure;
    } finally {
      if (!own) {
        ELSEWHERE.set(outer);
      }
    }
  }

  Span span(String name) {
    Frame frame = begin(name, true, false, parking.isOwner() ? null : ELSEWHERE.get());
    return new Span() {
      @Override
      public long start() {
        return frame.start;
      }

      @Override
      public void end(long at) {
        succeed(frame, at);
      }

      @Override
      public void fail(Throwable failure, long at) {
        Steps.this.fail(frame, failure, at);
      }

      @Override
      public void discard() {
        stopwatch.discard(frame);
      }

      @Override
      public void count(String counter, long amount) {
        stopwatch.count(frame, phase.counters.admit(counter, user), amount);
      }

      @Override
      public void time(String timer, long nanos) {
        stopwatch.time(frame, phase.counters.admit(timer, user), nanos);
      }
    };
  }

  void beginIteration() {
    if (!counted.isEmpty()) {
      counted = List.of();
    }
  }

  End endOf(Throwable failure) {
    return parking.overdue().isPresent() || Errors.timedOut(failure) ? End.TIMED_OUT : End.FAILED;
  }

  /**
   * The error to count for a failure; null if it has been counted, is outside the figures, or is
   * bad input.
   */
  @Nullable ErrorCount errorOf(String step, Throwable failure, boolean counts) {
    // Whatever a passed deadline makes the code throw, the deadline is the cause.
    Throwable cause = parking.overdue().<Throwable>map(late -> late).orElse(failure);
    if (!Collections.disjoint(counted, Errors.chain(cause))) {
      return null;
    }
    inspect(cause);
    if (user.tracing()) {
      user.trace("failed: %s: %s".formatted(step, phase.errors.describe(cause, user)));
    }
    if (!counts || Errors.chain(cause).stream().anyMatch(BadInput.class::isInstance)) {
      return null;
    }
    List<Throwable> more =
        new ArrayList<>(counted.subList(0, Math.min(REMEMBERED, counted.size())));
    more.addFirst(cause);
    counted = more;
    ErrorCount error = phase.errors.of(step, cause, user.id(), user);
    lastError = error;
    return error;
  }

  /** Acts on a failure that is not the target's: a mistake in the input, or a shortage here. */
  void inspect(Throwable failure) {
    for (Throwable cause : Errors.chain(failure)) {
      if (cause instanceof BadInput mistake) {
        String message = Redaction.ofSecrets(String.valueOf(mistake.getMessage()), user);
        phase.refuse(new BadInput(message));
        return;
      }
    }
    Errors.shortage(failure).ifPresent(phase::fault);
  }

  String lastError() {
    ErrorCount error = lastError;
    return error == null ? "" : error.step() + ": " + error.kind();
  }

  private Frame begin(String name, boolean stamped, boolean enter, @Nullable Frame parent) {
    parking.check();
    String safe = phase.steps.admit(name, user);
    return stopwatch.begin(safe, phase.machine.now(), stamped, enter, parent);
  }

  private void succeed(Frame frame, long at) {
    stopwatch.end(frame, End.OK, null, at);
    if (user.tracing()) {
      user.trace("ok: %s (%s)".formatted(frame.name, Numbers.millis((at - frame.start) / 1e6)));
    }
  }

  private void fail(Frame frame, Throwable failure, long at) {
    if (!(failure instanceof Cut)) {
      ErrorCount error = errorOf(frame.name, failure, frame.counts());
      stopwatch.end(frame, endOf(failure), error, at);
    }
  }
}
