package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.figures.Event;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Changes a phase's loads while they run. */
final class Steering {
  private static final long SECOND = 1_000_000_000;

  private final List<Plan.Part> parts;
  private final Map<Integer, Double> asked = new TreeMap<>();

  Steering(List<Plan.Part> parts) {
    this.parts = new ArrayList<>(parts);
  }

  synchronized void ask(int scenario, double level) {
    if (scenario < 0 || scenario >= parts.size()) {
      throw new BadInput("There is no running scenario " + scenario + " to steer.");
    }
    Load load = parts.get(scenario).load();
    // The load itself refuses a level that it cannot have, and one change too many.
    List<Stage> trial = new ArrayList<>(load.stages());
    Stage last = trial.removeLast();
    trial.add(new Stage("", last.peak(), last.peak(), Duration.ofNanos(1)));
    trial.add(Stage.hold(level, Duration.ofNanos(1)));
    load.stages(trial);
    asked.put(scenario, level);
  }

  /** Makes the changes asked for, from the next edge on, and returns the plan as it then is. */
  synchronized Optional<Plan> apply(Phase phase, List<Crew> crews) {
    boolean changed = false;
    for (var change : asked.entrySet()) {
      Crew crew = crews.get(change.getKey());
      long edge = Math.ceilDiv(phase.term.now() + Pauses.TICK, SECOND) * SECOND;
      // The warm-up follows the first stage, so a sliver of that has to stay as it was.
      long from = Math.max(edge, crew.timeline.warmup() + 1000);
      if (from < crew.loadEnd()) {
        Plan.Part part = parts.get(change.getKey());
        Load load = held(part.load(), from - crew.timeline.warmup(), change.getValue());
        parts.set(change.getKey(), new Plan.Part(part.name(), part.scenario(), load));
        crew.steer(load);
        phase.tell(Event.note(sentence(crew, from, change.getValue())));
        changed = true;
      }
    }
    asked.clear();
    return changed ? Optional.of(phase.plan.parts(parts)) : Optional.empty();
  }

  /** The same load up to a measured time, and level after it. Stages keep their names. */
  private static Load held(Load load, long from, double level) {
    List<Stage> stages = new ArrayList<>();
    long left = from;
    for (Stage stage : load.stages()) {
      long length = stage.duration().toNanos();
      long kept = Math.clamp(left, 0, length);
      double reached = stage.from() + (stage.to() - stage.from()) * ((double) kept / length);
      if (kept > 0) {
        double to = load instanceof Load.Users ? Math.ceil(reached) : reached;
        stages.add(new Stage(stage.name(), stage.from(), to, Duration.ofNanos(kept)));
      }
      if (kept < length) {
        stages.add(new Stage(stage.name(), level, level, Duration.ofNanos(length - kept)));
      }
      left -= length;
    }
    return load.stages(stages);
  }

  private static String sentence(Crew crew, long from, double level) {
    return "From %s s on, the load of %s was changed to %s."
        .formatted(
            Numbers.count(from / SECOND),
            crew.name(),
            crew instanceof Pool ? Numbers.rate(level) : Numbers.count((long) level, "user"));
  }
}
