package dev.proofload.engine;

import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.metrics.Event;
import dev.proofload.spi.Loop;
import java.util.HashMap;
import java.util.Map;

/** Frees event loops from users that block them, and reports the lines that do so. */
final class EventLoopWatchdog {
  /** A line that blocks a loop only once or twice is probably loading classes. */
  private static final int REPORT_THRESHOLD = 3;

  private static final int MAX_STACKS = 1000;

  private final RunningPhase phase;
  private final Map<String, Integer> blockingLines = new HashMap<>();
  private int stacks;

  EventLoopWatchdog(RunningPhase phase) {
    this.phase = phase;
  }

  void check() {
    for (Shard shard : phase.shards) {
      shard.loopIfOpen().flatMap(Loop::releaseIfBlocked).ifPresent(this::recordBlocker);
    }
  }

  private void recordBlocker(Thread blocker) {
    if (!phase.times.begun() || ++stacks > MAX_STACKS) {
      return;
    }
    phase
        .stackLocator
        .ofBusy(blocker.getStackTrace())
        .filter(line -> blockingLines.merge(line, 1, Integer::sum) == REPORT_THRESHOLD)
        .ifPresent(
            line ->
                phase.events.add(
                    "stall",
                    () ->
                        Event.note(
                            "Code at %s kept holding up an event loop, which delays other users. Try --threads platform."
                                .formatted(line))));
  }
}
