package dev.proofload.cli.command.load;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.NodeOptions;
import dev.proofload.cli.options.TargetOptions;
import dev.proofload.distributed.ClusterService;
import dev.proofload.engine.Run;
import dev.proofload.store.PlanInputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;

/**
 * A command that builds its plan from its command-line arguments and files alone, so that each node
 * can build the same plan.
 */
public abstract class PlanCommand extends Subcommand {
  @Mixin TargetOptions target = new TargetOptions();

  @ArgGroup(validate = false, heading = "%nMachines:%n", order = 7)
  NodeOptions nodeOptions = new NodeOptions();

  /** Builds the plan. It may read files, but sends nothing. */
  public abstract Plan plan();

  abstract boolean json();

  Run createRun(Plan plan) {
    return new Run(plan);
  }

  /** Executes the run, and returns the exit status. */
  abstract int execute(Plan plan, Run run);

  /** The plan, when this JVM is to send the load itself. */
  Plan localPlan() {
    return plan();
  }

  @Override
  public final Integer call() {
    reserveForJson(json());
    Optional<Path> keys = nodeOptions.keys();
    if (keys.isPresent()) {
      return runOnNodes(ClusterService.load().newRun(keys.get()));
    }
    Plan plan = localPlan();
    return execute(plan, createRun(plan));
  }

  private int runOnNodes(ClusterService.RemoteRun remote) {
    List<String> arguments = spec.root().commandLine().getParseResult().originalArgs();
    if (arguments.stream().anyMatch(word -> word.matches("(-d|--data=)?@-"))) {
      throw new BadInput("Nodes cannot read this machine's standard input. Give -d @FILE.");
    }
    nodeOptions.send().forEach(remote.inputs()::file);
    Plan plan = PlanInputs.from(remote.inputs(), this::plan);
    Run run = createRun(plan);
    try (remote) {
      run.on(remote.join(nodeOptions.nodes(), console().err()::println));
      remote.prepare(plan, arguments);
      return execute(plan, run);
    }
  }
}
