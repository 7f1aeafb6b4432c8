package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.spi.PhaseDirector;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that shape the load. Each overrides what the plan says, for each of its scenarios. */
public final class LoadOptions {
  private static final Duration DEFAULT_DURATION = Load.byDefault().duration();

  @Option(
      names = "--users",
      paramLabel = "N",
      description = "Users who repeat the work (default 10). Under a rate, the initial pool.")
  @Nullable Integer users;

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "Iterations that arrive each second, whatever the target does.")
  @Nullable Double rate;

  @ArgGroup(validate = false)
  TimingOptions timing = new TimingOptions();

  @ArgGroup(validate = false)
  ClosedModelOptions closed = new ClosedModelOptions();

  @ArgGroup(validate = false)
  ArrivalOptions arrivals = new ArrivalOptions();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies the users or the rate, and keeps the shape.")
  @Nullable Double scale;

  @Option(names = "--repeat", paramLabel = "N", description = "Runs N times, with fresh users.")
  @Nullable Integer repeat;

  public Plan applyTo(Plan plan) {
    if (rate != null && closed.iterations != null) {
      throw new BadInput(
          "--iterations counts per user, and under --rate the users are a pool. Give --duration"
              + " with --rate, or --users with --iterations.");
    } else if (scale != null && !(scale > 0 && Double.isFinite(scale))) {
      throw new BadInput("--scale " + scale + " cannot be used. Give a factor above 0, as in 0.1.");
    }
    Plan changed = plan.load(this::override);
    List<Load> loads = changed.parts().stream().map(Plan.Part::load).toList();
    if (closed.pace != null && loads.stream().noneMatch(Load.Users.class::isInstance)) {
      throw new BadInput("--pace and a rate both say when work is due. Use one of them.");
    } else if ((arrivals.poisson || arrivals.maxUsers != null)
        && loads.stream().noneMatch(Load.Arrivals.class::isInstance)) {
      throw new BadInput(
          (arrivals.poisson ? "--poisson" : "--max-users")
              + " is for a rate. Add --rate, or leave it out.");
    }
    changed = timing.grace == null ? changed : changed.grace(timing.grace);
    changed = timing.startTimeout == null ? changed : changed.startTimeout(timing.startTimeout);
    return repeat == null ? changed : changed.using(PhaseDirector.repeat(repeat));
  }

  /** One scenario's load under these flags. */
  public Load override(Load planned) {
    boolean open = rate != null || (planned instanceof Load.Arrivals && closed.iterations == null);
    Load load = open ? openModel(planned) : closedModel(planned);
    load = load.warmup(Objects.requireNonNullElse(timing.warmup, planned.warmup()));
    // A pace replaces the plan's think time.
    Think rest = closed.pace != null && !open ? Think.NONE : planned.think();
    load = load.think(Objects.requireNonNullElse(timing.think, rest));
    return scale == null ? load : load.scaled(scale);
  }

  private Load openModel(Load planned) {
    List<Stage> stages = stages(planned, rate, durationOf(planned));
    Load.Arrivals was = planned instanceof Load.Arrivals own ? own : Load.rate(1, DEFAULT_DURATION);
    // If a flag sets the pool size or the cap, the plan's other value is adjusted to fit it.
    int first =
        arrivals.maxUsers == null ? was.users() : Math.clamp(arrivals.maxUsers, 0, was.users());
    int cap =
        users == null || was.maxUsers() == 0 ? was.maxUsers() : Math.max(users, was.maxUsers());
    var load =
        new Load.Arrivals(
            stages,
            Duration.ZERO,
            Think.NONE,
            arrivals.poisson || was.poisson(),
            users == null ? first : 0,
            arrivals.maxUsers == null ? cap : 0);
    load = users == null ? load : load.users(users);
    return arrivals.maxUsers == null ? load : load.maxUsers(arrivals.maxUsers);
  }

  private Load closedModel(Load planned) {
    Load.Users was = planned instanceof Load.Users own ? own : Load.byDefault();
    boolean counted =
        closed.iterations != null || (was.iterations() > 0 && timing.duration == null);
    Duration time =
        closed.iterations != null && timing.duration == null ? Load.FOREVER : durationOf(planned);
    Double level = users == null ? null : Double.valueOf(users);
    if (level == null && closed.iterations != null) {
      level = was.peak();
    }
    var load =
        new Load.Users(
            stages(
                planned, level, counted && closed.iterations == null ? planned.duration() : time),
            Duration.ZERO,
            Think.NONE,
            Objects.requireNonNullElse(
                closed.pace, timing.think == null ? was.pace() : Duration.ZERO),
            0);
    return counted
        ? load.iterations(closed.iterations == null ? was.iterations() : closed.iterations)
        : load;
  }

  private Duration durationOf(Load planned) {
    return Objects.requireNonNullElse(
        timing.duration,
        planned.duration().equals(Load.FOREVER) ? DEFAULT_DURATION : planned.duration());
  }

  /**
   * A new level replaces the stages with one flat stage. A new duration alone scales all stages by
   * the same factor.
   */
  private static List<Stage> stages(Load planned, @Nullable Double level, Duration time) {
    List<Stage> stages = planned.stages();
    if (level != null) {
      String name = stages.size() == 1 ? stages.getFirst().name() : "";
      return List.of(Stage.hold(level, time).named(name));
    }
    return planned.lasting(time).stages();
  }
}
