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
import picocli.CommandLine.Option;

/** The flags that shape the load. Each overrides what the plan says, for each of its scenarios. */
public final class LoadOptions {
  private static final Duration DEFAULT_DURATION = Load.byDefault().duration();

  @Option(
      names = "--users",
      paramLabel = "N",
      description = "Users who repeat the work (default 10). Under a rate, those started first.")
  @Nullable Integer users;

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "Iterations that arrive each second, whatever the target does.")
  @Nullable Double rate;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Measured time, as in 30s or 1h30m (default 10s).")
  @Nullable Duration duration;

  @Option(names = "--iterations", paramLabel = "N", description = "Measured iterations per user.")
  @Nullable Long iterations;

  @Option(names = "--warmup", paramLabel = "TIME", description = "Unmeasured time at the start.")
  @Nullable Duration warmup;

  @Option(
      names = "--think",
      paramLabel = "TIME",
      description = "A rest after each iteration, as in 2s or 1s..3s.")
  @Nullable Think think;

  @Option(
      names = "--pace",
      paramLabel = "TIME",
      description = "The time from one of a user's iterations to the next.")
  @Nullable Duration pace;

  @Option(
      names = "--max-users",
      paramLabel = "N",
      description = "The cap on users under a rate (default --users, or else 10,000).")
  @Nullable Integer maxUsers;

  @Option(names = "--poisson", description = "Random gaps between arrivals, instead of even ones.")
  boolean poisson;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      description = "How long work may go on after the end (default 30s).")
  @Nullable Duration grace;

  @Option(
      names = "--start-timeout",
      paramLabel = "TIME",
      description = "How long users may take to start (default 30s).")
  @Nullable Duration startTimeout;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies the users or the rate, and keeps the shape.")
  @Nullable Double scale;

  @Option(names = "--repeat", paramLabel = "N", description = "Runs N times, with fresh users.")
  @Nullable Integer repeat;

  public Plan applyTo(Plan plan) {
    if (rate != null && iterations != null) {
      throw new BadInput(
          "--iterations counts per user, and under --rate the users are a pool. Give --duration"
              + " with --rate, or --users with --iterations.");
    } else if (scale != null && !(scale > 0 && Double.isFinite(scale))) {
      throw new BadInput("--scale " + scale + " cannot be used. Give a factor above 0, as in 0.1.");
    }
    Plan changed = plan.load(this::override);
    List<Load> loads = changed.parts().stream().map(Plan.Part::load).toList();
    if (pace != null && loads.stream().noneMatch(Load.Users.class::isInstance)) {
      throw new BadInput("--pace and a rate both say when work is due. Use one of them.");
    } else if ((poisson || maxUsers != null)
        && loads.stream().noneMatch(Load.Arrivals.class::isInstance)) {
      throw new BadInput(
          (poisson ? "--poisson" : "--max-users") + " is for a rate. Add --rate, or leave it out.");
    }
    changed = grace == null ? changed : changed.grace(grace);
    changed = startTimeout == null ? changed : changed.startTimeout(startTimeout);
    return repeat == null ? changed : changed.using(PhaseDirector.repeat(repeat));
  }

  /** One scenario's load under these flags. */
  public Load override(Load planned) {
    boolean open = rate != null || (planned instanceof Load.Arrivals && iterations == null);
    Load load = open ? openModel(planned) : closedModel(planned);
    load = load.warmup(Objects.requireNonNullElse(warmup, planned.warmup()));
    // A pace takes the place of the plan's think time.
    Think rest = pace != null && !open ? Think.NONE : planned.think();
    load = load.think(Objects.requireNonNullElse(think, rest));
    return scale == null ? load : load.scaled(scale);
  }

  private Load openModel(Load planned) {
    List<Stage> stages = stages(planned, rate, durationOf(planned));
    Load.Arrivals was = planned instanceof Load.Arrivals own ? own : Load.rate(1, DEFAULT_DURATION);
    // The plan's pool and cap give way to whichever of the two a flag sets.
    int first = maxUsers == null ? was.users() : Math.clamp(maxUsers, 0, was.users());
    int cap =
        users == null || was.maxUsers() == 0 ? was.maxUsers() : Math.max(users, was.maxUsers());
    var load =
        new Load.Arrivals(
            stages,
            Duration.ZERO,
            Think.NONE,
            poisson || was.poisson(),
            users == null ? first : 0,
            maxUsers == null ? cap : 0);
    load = users == null ? load : load.users(users);
    return maxUsers == null ? load : load.maxUsers(maxUsers);
  }

  private Load closedModel(Load planned) {
    Load.Users was = planned instanceof Load.Users own ? own : Load.byDefault();
    boolean counted = iterations != null || (was.iterations() > 0 && duration == null);
    Duration time = iterations != null && duration == null ? Load.FOREVER : durationOf(planned);
    Double level = users == null ? null : Double.valueOf(users);
    if (level == null && iterations != null) {
      level = was.peak();
    }
    var load =
        new Load.Users(
            stages(planned, level, counted && iterations == null ? planned.duration() : time),
            Duration.ZERO,
            Think.NONE,
            Objects.requireNonNullElse(pace, think == null ? was.pace() : Duration.ZERO),
            0);
    return counted ? load.iterations(iterations == null ? was.iterations() : iterations) : load;
  }

  private Duration durationOf(Load planned) {
    return Objects.requireNonNullElse(
        duration, planned.duration().equals(Load.FOREVER) ? DEFAULT_DURATION : planned.duration());
  }

  /** A new level makes the load flat. A new time alone stretches each stage alike. */
  private static List<Stage> stages(Load planned, @Nullable Double level, Duration time) {
    List<Stage> stages = planned.stages();
    if (level != null) {
      String name = stages.size() == 1 ? stages.getFirst().name() : "";
      return List.of(Stage.hold(level, time).named(name));
    }
    return planned.lasting(time).stages();
  }
}
