package dev.proofload.engine;

import dev.proofload.figures.Event;
import dev.proofload.spi.Loop;
import java.util.HashMap;
import java.util.Map;

/** Frees event loops from users who hold them up, and remembers where those users were. */
final class Watchdog {
  /** A line that holds up a loop only once or twice is loading classes. */
  private static final int HABIT = 3;

  private static final int MOST_STACKS = 1000;

  private final Phase phase;
  private final Map<String, Integer> culprits = new HashMap<>();
  private int stacks;

  Watchdog(Phase phase) {
    this.phase = phase;
  }

  void check() {
    for (Lane lane : phase.lanes) {
      lane.loopIfOpen().flatMap(Loop::unstick).ifPresent(this::blame);
    }
  }

  private void blame(Thread culprit) {
    if (!phase.term.begun() || ++stacks > MOST_STACKS) {
      return;
    }
    phase
        .whereabouts
        .ofBusy(culprit.getStackTrace())
        .filter(line -> culprits.merge(line, 1, Integer::sum) == HABIT)
        .ifPresent(
            line ->
                phase.tell(
                    "stall",
                    () ->
                        Event.note(
                            "Code at %s kept holding up an event loop, which delays other users. Try --threads platform."
                                .formatted(line))));
  }
}
