package dev.proofload.engine;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Failure;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.executor.PhaseUsers;
import dev.proofload.engine.executor.ScenarioExecutor;
import dev.proofload.engine.executor.VirtualUser;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.PauseDetector;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The engine's periodic work, on a platform thread that no user can block. It measures pauses,
 * enforces deadlines, slices the metrics each second, and ends the load.
 */
final class PhaseTicker implements Runnable {
  private static final long SECOND = 1_000_000_000;

  /** Looking at every user is slow when there are many, so it is not done on each tick. */
  private static final long USER_SCAN_NANOS = 100_000_000;

  private final RunningPhase phase;
  private final PhaseUsers users;
  private final List<ScenarioExecutor> executors;
  private final Consumer<IntervalBuilder.Slice> slices;
  private final EventLoopWatchdog watchdog;
  private final long minDuration;
  private long slicedUntil;
  private long lastUserScan;
  private boolean loadOver;
  private volatile boolean stopped;

  PhaseTicker(
      RunningPhase phase,
      PhaseUsers users,
      List<ScenarioExecutor> executors,
      Consumer<IntervalBuilder.Slice> slices) {
    this.phase = phase;
    this.users = users;
    this.executors = executors;
    this.slices = slices;
    watchdog = new EventLoopWatchdog(phase);
    minDuration =
        executors.stream()
            .filter(executor -> !executor.endsByIterations())
            .mapToLong(executor -> executor.profile.end())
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
      long next = now + PauseDetector.TICK;
      try {
        phase.pauses.tick(now);
        watchdog.check();
        phase.deadlines.expire(now);
        if (phase.times.begun() && !loadOver) {
          advance(phase.times.since(now));
          long edge = phase.times.machineTime(Math.min(slicedUntil + SECOND, phase.times.cutAt()));
          next = loadOver ? next : Math.min(next, edge);
        }
      } catch (OutOfMemoryError e) {
        ErrorClassifier.resourceShortage(e)
            .ifPresent(sentence -> phase.earlyEnd.stop(Event.fault(sentence)));
      }
      phase.machine.parkUntil(next);
    }
  }

  private void advance(long now) {
    long doneAt = phase.threads.doneAt();
    long atLeast = Math.min(minDuration, phase.times.loadEnd());
    if (doneAt != NEVER && now >= atLeast) {
      finish(Math.max(atLeast, phase.times.since(doneAt)));
    } else if (now >= phase.times.cutAt() || onlyThinkingUsersLeft(now)) {
      finish(now);
    } else {
      sliceUpTo(now);
    }
  }

  /** Waiting out the grace period is pointless if everyone who is left will think beyond it. */
  private boolean onlyThinkingUsersLeft(long now) {
    if (now - phase.times.loadEnd() < USER_SCAN_NANOS || now - lastUserScan < USER_SCAN_NANOS) {
      return false;
    }
    lastUserScan = now;
    long cutAt = phase.times.machineTime(phase.times.cutAt());
    return users.all.stream()
        .allMatch(
            user -> !user.inLoad() || (user.thinksBeyond(cutAt) && !user.hasUnfinishedAsync()));
  }

  private void finish(long end) {
    sliceUpTo(end - 1);
    executors.forEach(executor -> executor.countMissed(end));
    cutAll(phase.times.machineTime(end));
    slice(Math.max(slicedUntil, end), true);
    loadOver = true;
  }

  private void cutAll(long at) {
    List<VirtualUser> left = users.all.stream().filter(VirtualUser::inLoad).toList();
    List<VirtualUser> thinking =
        left.stream().filter(user -> user.thinksBeyond(Long.MIN_VALUE)).toList();
    if (!thinking.isEmpty()) {
      VirtualUser first = thinking.getFirst();
      String note =
          "The end of the run cut %s short while thinking, which is no error: user %s%s%s."
              .formatted(
                  Numbers.count(thinking.size(), "iteration"),
                  first.id,
                  first.location(),
                  thinking.size() > 1 ? ", and others" : "");
      phase.events.add("thinking", () -> Event.note(note));
    }
    Failure cause = new Failure("cut", "still running when the grace period ended");
    left.forEach(user -> user.cut(at, cause));
  }

  private void sliceUpTo(long time) {
    while (slicedUntil + SECOND <= time) {
      slice(slicedUntil + SECOND, false);
    }
  }

  private void slice(long until, boolean last) {
    List<Map<String, Window>> shards = new ArrayList<>();
    for (Shard shard : phase.shards) {
      shards.add(shard.swap());
    }
    slices.accept(new IntervalBuilder.Slice(slicedUntil, until, shards, last));
    slicedUntil = until;
  }
}
