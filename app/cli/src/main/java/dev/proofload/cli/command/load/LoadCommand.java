package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.cli.launch.Relaunch;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.options.RuleOptions;
import dev.proofload.cli.runner.RegressionGate;
import dev.proofload.engine.Run;
import dev.proofload.jvm.GcTuning;
import java.util.Optional;
import picocli.CommandLine.ArgGroup;

/** A command that takes any target, and puts its own kind of load on it. */
abstract class LoadCommand extends PlanCommand {
  @ArgGroup(validate = false, heading = "%nJudging:%n", order = 2)
  RuleOptions ruleOptions = new RuleOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 5)
  OutputOptions output = new OutputOptions();

  @Override
  final boolean json() {
    return output.json();
  }

  @Override
  final Plan localPlan() {
    Plan plan = plan();
    Relaunch.ifNeededFor(GcTuning.of(plan));
    return plan;
  }

  @Override
  final int execute(Plan plan, Run run) {
    return runner().run(plan, run, output, gate());
  }

  /** The reference that the run is compared with, if any. */
  Optional<RegressionGate> gate() {
    return Optional.empty();
  }
}
