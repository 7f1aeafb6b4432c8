package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Failure;
import dev.proofload.figures.Event;
import dev.proofload.figures.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The engine's heartbeat, on a platform thread that no user can hold up. It measures pauses,
 * enforces deadlines, slices the figures each second, and ends the load.
 */
final class Clock implements Runnable {
  private static final long SECOND = 1_000_000_000;

  /** Looking at every user is slow when there are many, so it is not done on each tick. */
  private static final long SURVEY_EVERY = 100_000_000;

  private final Phase phase;
  private final List<Crew> crews;
  private final Consumer<Intervals.Slice> slices;
  private final Watchdog watchdog;
  private final long shortest;
  private long sliced;
  private long surveyed;
  private boolean loadOver;
  private volatile boolean stopped;

  Clock(Phase phase, List<Crew> crews, Consumer<Intervals.Slice> slices) {
    this.phase = phase;
    this.crews = crews;
    this.slices = slices;
    watchdog = new Watchdog(phase);
    shortest =
        crews.stream()
            .filter(crew -> !crew.endsByIterations())
            .mapToLong(crew -> crew.timeline.end())
            .max()
            .orElse(0);
  }

  void stop() {
    stopped = true;
  }

  @Override
  public void run() {
    while (!stopped) {
      long now = phase.machine.now();
      long next = now + Pauses.TICK;
      try {
        phase.pauses.tick(now);
        watchdog.check();
        phase.deadlines.expire(now);
        if (phase.term.begun() && !loadOver) {
          advance(phase.term.since(now));
          long edge = phase.term.machineTime(Math.min(sliced + SECOND, phase.term.cutAt()));
          next = loadOver ? next : Math.min(next, edge);
        }
      } catch (OutOfMemoryError e) {
        Errors.shortage(e).ifPresent(sentence -> phase.stop(Event.fault(sentence)));
      }
      phase.machine.parkUntil(next);
    }
  }

  private void advance(long now) {
    long doneAt = phase.doneAt();
    long atLeast = Math.min(shortest, phase.term.loadEnd());
    if (doneAt != NEVER && now >= atLeast) {
      finish(Math.max(atLeast, phase.term.since(doneAt)));
    } else if (now >= phase.term.cutAt() || onlyThinkersLeft(now)) {
      finish(now);
    } else {
      sliceUpTo(now);
    }
  }

  /** Waiting out the grace period is pointless if everyone who is left will think beyond it. */
  private boolean onlyThinkersLeft(long now) {
    if (now - phase.term.loadEnd() < SURVEY_EVERY || now - surveyed < SURVEY_EVERY) {
      return false;
    }
    surveyed = now;
    long cutAt = phase.term.machineTime(phase.term.cutAt());
    return phase.workers.stream().allMatch(user -> !user.atWork() || user.thinksBeyond(cutAt));
  }

  private void finish(long end) {
    sliceUpTo(end - 1);
    crews.forEach(crew -> crew.writeOff(end));
    cutAll(phase.term.machineTime(end));
    slice(Math.max(sliced, end), true);
    loadOver = true;
  }

  private void cutAll(long at) {
    List<Worker> left = phase.workers.stream().filter(Worker::atWork).toList();
    List<Worker> thinking =
        left.stream().filter(user -> user.thinksBeyond(Long.MIN_VALUE)).toList();
    if (!thinking.isEmpty()) {
      Worker first = thinking.getFirst();
      String note =
          "The end of the run cut %s short while thinking, which is no error: user %s%s%s."
              .formatted(
                  Numbers.count(thinking.size(), "iteration"),
                  first.id,
                  first.where(),
                  thinking.size() > 1 ? ", and others" : "");
      phase.tell("thinking", () -> Event.note(note));
    }
    Failure cause = new Failure("cut", "still running when the grace period ended");
    left.forEach(user -> user.cut(at, cause));
  }

  private void sliceUpTo(long time) {
    while (sliced + SECOND <= time) {
      slice(sliced + SECOND, false);
    }
  }

  private void slice(long until, boolean last) {
    List<Map<String, Window>> lanes = new ArrayList<>();
    for (Lane lane : phase.lanes) {
      lanes.add(lane.swap());
    }
    slices.accept(new Intervals.Slice(sliced, until, lanes, last));
    sliced = until;
  }
}
