package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Changes a phase's loads while they run. */
final class LoadController {
  private static final long SECOND = 1_000_000_000;

  private final List<Plan.Part> parts;
  private final List<CoordinatorMessage.Steer> pendingChanges = new ArrayList<>();

  LoadController(List<Plan.Part> parts) {
    this.parts = new ArrayList<>(parts);
  }

  synchronized void requestChange(int scenario, double level) {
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
    pendingChanges.removeIf(change -> change.scenario() == scenario);
    pendingChanges.add(new CoordinatorMessage.Steer(scenario, level, 0));
  }

  /** Takes a change that a coordinator has checked and timed. */
  synchronized void addTimedChange(CoordinatorMessage.Steer change) {
    pendingChanges.add(change);
  }

  /**
   * Makes the changes asked for, and returns the outline as it then is.
   *
   * @param leadNanos a change begins at the first edge that is at least this far off
   * @param listener gets each change, with its time, and the scenario's new load
   */
  synchronized Optional<HistoryEntry> apply(
      RunningPhase phase,
      List<String> names,
      long leadNanos,
      BiConsumer<CoordinatorMessage.Steer, Load> listener) {
    boolean changed = false;
    for (CoordinatorMessage.Steer change : pendingChanges) {
      int scenario = change.scenario();
      LoadProfile profile = phase.profiles.get(scenario);
      long edge = Math.ceilDiv(phase.times.now() + leadNanos, SECOND) * SECOND;
      // The warm-up follows the first stage, so the first microsecond of that must stay unchanged.
      long from = Math.max(Math.max(edge, change.from()), profile.warmup() + 1000);
      if (from < Math.min(profile.end(), phase.times.loadEnd())) {
        Plan.Part part = parts.get(scenario);
        Load load = withLevelFrom(part.load(), from - profile.warmup(), change.level());
        parts.set(scenario, new Plan.Part(part.name(), part.scenario(), load));
        listener.accept(new CoordinatorMessage.Steer(scenario, change.level(), from), load);
        // The coordinator has already noted a change that a node applies on time.
        if (from != change.from()) {
          phase.events.add(Event.note(sentence(names.get(scenario), load, from, change.level())));
        }
        changed = true;
      }
    }
    pendingChanges.clear();
    return changed
        ? Optional.of(new HistoryEntry.LoadChanged(PhaseOutline.of(phase.plan.parts(parts), names)))
        : Optional.empty();
  }

  /**
   * The same load up to a measured time, and a constant level after it. Stages keep their names.
   */
  private static Load withLevelFrom(Load load, long from, double level) {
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

  private static String sentence(String name, Load load, long from, double level) {
    return "From %s s on, the load of %s was changed to %s."
        .formatted(
            Numbers.count(from / SECOND),
            name,
            load instanceof Load.Arrivals
                ? Numbers.rate(level)
                : Numbers.count((long) level, "user"));
  }
}
