package dev.proofload.cli;

import dev.proofload.Plan;
import dev.proofload.cli.launch.Relaunch;
import dev.proofload.cli.options.JudgingOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.options.Target;
import dev.proofload.jvm.Tuning;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;

/** A command that takes any target, and puts its own kind of load on it. */
abstract class LoadCommand extends Subcommand {
  @Mixin Target target = new Target();

  @ArgGroup(validate = false, heading = "%nJudging:%n", order = 2)
  JudgingOptions judging = new JudgingOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 5)
  OutputOptions output = new OutputOptions();

  /** For a load that is not known until the run is under way. */
  final int run(UnaryOperator<Plan> load) {
    return run(() -> target.plan(), load);
  }

  final int run(Supplier<Plan> plan, UnaryOperator<Plan> load) {
    reserveForJson(output.json());
    Plan whole = load.apply(judging.applyTo(plan.get()));
    Relaunch.ifNeededFor(Tuning.of(whole));
    return runner().run(whole, output, gate());
  }

  /** What the run is held against, besides its rules. */
  Optional<Gate> gate() {
    return Optional.empty();
  }
}
