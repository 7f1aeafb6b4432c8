package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.analysis.LoadLevels;
import dev.proofload.analysis.scale.Sweep;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags of a sweep. */
public final class SweepOptions extends PhaseOptions {
  private static final List<Integer> DEFAULT_USERS = List.of(1, 2, 4, 8, 16, 32, 64);

  @Option(
      names = "--users",
      paramLabel = "N",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "The levels, in order (default 1,2,4,8,16,32,64).")
  @Nullable List<Integer> users;

  @ArgGroup(validate = false)
  ClosedModelOptions closed = new ClosedModelOptions();

  @Option(names = "--repeat", paramLabel = "N", description = "Goes through the levels N times.")
  int repeat = 1;

  public Plan applyTo(Plan plan) {
    if (repeat < 1 || repeat > 1000) {
      throw new BadInput("Cannot repeat a sweep " + repeat + " times. Give 1 to 1000.");
    }
    Sweep sweep =
        new Sweep(
            Collections.nCopies(repeat, users == null ? DEFAULT_USERS : users).stream()
                .flatMap(List::stream)
                .toList());
    LoadOptions load = new LoadOptions();
    load.closed = closed;
    return sweep.over(
        applyPhaseFlags(LoadLevels.atUsers(plan, Collections.max(sweep.users())), load));
  }
}
