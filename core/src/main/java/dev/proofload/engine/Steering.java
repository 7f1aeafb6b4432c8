package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.fleet.Order;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Changes a phase's loads while they run. */
final class Steering {
  private static final long SECOND = 1_000_000_000;

  private final List<Plan.Part> parts;
  private final List<Order.Steer> asked = new ArrayList<>();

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
    asked.removeIf(change -> change.scenario() == scenario);
    asked.add(new Order.Steer(scenario, level, 0));
  }

  /** Takes a change that a coordinator has checked and timed. */
  synchronized void follow(Order.Steer change) {
    asked.add(change);
  }

  /**
   * Makes the changes asked for, and returns the outline as it then is.
   *
   * @param notice a change begins at the first edge that is at least this far off
   * @param follower gets each change, with its time, and the scenario's new load
   */
  synchronized Optional<Entry> apply(
      Phase phase, List<String> names, long notice, BiConsumer<Order.Steer, Load> follower) {
    boolean changed = false;
    for (Order.Steer change : asked) {
      int scenario = change.scenario();
      Timeline timeline = phase.timelines.get(scenario);
      long edge = Math.ceilDiv(phase.term.now() + notice, SECOND) * SECOND;
      // The warm-up follows the first stage, so a sliver of that has to stay as it was.
      long from = Math.max(Math.max(edge, change.from()), timeline.warmup() + 1000);
      if (from < Math.min(timeline.end(), phase.term.loadEnd())) {
        Plan.Part part = parts.get(scenario);
        Load load = held(part.load(), from - timeline.warmup(), change.level());
        parts.set(scenario, new Plan.Part(part.name(), part.scenario(), load));
        follower.accept(new Order.Steer(scenario, change.level(), from), load);
        // A node that keeps the coordinator's time has nothing to add.
        if (from != change.from()) {
          phase.tell(Event.note(sentence(names.get(scenario), load, from, change.level())));
        }
        changed = true;
      }
    }
    asked.clear();
    return changed
        ? Optional.of(new Entry.Steered(Outline.of(phase.plan.parts(parts), names)))
        : Optional.empty();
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
