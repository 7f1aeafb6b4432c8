package dev.proofload.cli;

import dev.proofload.Plan;
import dev.proofload.cli.launch.Relaunch;
import dev.proofload.cli.options.JudgingOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.engine.Run;
import dev.proofload.jvm.Tuning;
import java.util.Optional;
import picocli.CommandLine.ArgGroup;

/** A command that takes any target, and puts its own kind of load on it. */
abstract class LoadCommand extends PlanCommand {
  @ArgGroup(validate = false, heading = "%nJudging:%n", order = 2)
  JudgingOptions judging = new JudgingOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 5)
  OutputOptions output = new OutputOptions();

  @Override
  final boolean json() {
    return output.json();
  }

  @Override
  final Plan localPlan() {
    Plan plan = plan();
    Relaunch.ifNeededFor(Tuning.of(plan));
    return plan;
  }

  @Override
  final int execute(Plan plan, Run run) {
    return runner().run(plan, run, output, gate());
  }

  /** What the run is held against, besides its rules. */
  Optional<Gate> gate() {
    return Optional.empty();
  }
}
