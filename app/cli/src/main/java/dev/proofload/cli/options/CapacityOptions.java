package dev.proofload.cli.options;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.analysis.LoadLevels;
import dev.proofload.analysis.capacity.Capacity;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags of a search for capacity. */
public final class CapacityOptions extends PhaseOptions {
  private static final double DEFAULT_START_RATE = 50;

  @Option(
      names = "--rate",
      paramLabel = "PER_SECOND",
      description = "The first guess (default: the plan's highest rate, or 50).")
  @Nullable Double rate;

  @Option(names = "--max-rate", paramLabel = "PER_SECOND", description = "The highest rate to try.")
  double maxRate = Load.MOST_PER_SECOND;

  @Option(names = "--users", paramLabel = "N", description = "Users started before each trial.")
  @Nullable Integer users;

  @ArgGroup(validate = false)
  ArrivalOptions arrivals = new ArrivalOptions();

  public Plan applyTo(Plan plan) {
    double planned =
        plan.parts().stream()
            .map(Plan.Part::load)
            .filter(Load.Arrivals.class::isInstance)
            .mapToDouble(Load::peak)
            .sum();
    double guess =
        rate != null ? rate : Math.min(maxRate, planned > 0 ? planned : DEFAULT_START_RATE);
    Capacity capacity = new Capacity(guess, maxRate);
    LoadOptions load = new LoadOptions();
    load.users = users;
    load.arrivals = arrivals;
    return capacity.over(applyPhaseFlags(LoadLevels.atRate(plan, guess), load));
  }
}
