package dev.proofload.engine.recording;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The shortest time that a closed load's iterations, and each of its steps, were seen to take. What
 * a run took beyond that was spent waiting, and is no throughput. Times are relative to the phase's
 * start.
 */
final class MinDurations {
  private final RunningScenario scenario;
  private final Map<String, Long> steps = new ConcurrentHashMap<>();
  private final Map<String, Long> iterations = new ConcurrentHashMap<>();

  MinDurations(RunningScenario scenario) {
    this.scenario = scenario;
  }

  /** Adds a success, and returns when it starts to count in a rate: {@code ended - shortest}. */
  long servedFrom(StepFrame frame, boolean iteration, long ended) {
    Map<String, Long> shortest = iteration ? iterations : steps;
    long took = ended - frame.origin;
    Long known = shortest.get(frame.name);
    // With nothing to compare it to, a run that crossed an edge may have waited all along.
    boolean inOneWindow =
        ended < Math.min(scenario.profile.windowEnd(frame.origin), scenario.loadEnd());
    if (known == null ? inOneWindow : took < known) {
      known = shortest.merge(frame.name, took, Math::min);
    }
    return known == null ? ended : ended - known;
  }
}
