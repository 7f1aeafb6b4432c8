package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.cli.options.NodeOptions;
import dev.proofload.cli.options.Target;
import dev.proofload.cluster.Cluster;
import dev.proofload.cluster.Keys;
import dev.proofload.cluster.Luggage;
import dev.proofload.engine.Run;
import dev.proofload.store.Inputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;

/** A command whose words alone give its plan, so that nodes can build the same plan from them. */
abstract class PlanCommand extends Subcommand {
  @Mixin Target target = new Target();

  @ArgGroup(validate = false, heading = "%nMachines:%n", order = 7)
  NodeOptions machines = new NodeOptions();

  /** Reads files, and sends nothing. */
  abstract Plan plan();

  abstract boolean json();

  Run runOf(Plan plan) {
    return new Run(plan);
  }

  /** Takes the run to its end, and gives the exit status. */
  abstract int execute(Plan plan, Run run);

  /** The plan, when this JVM is to send the load itself. */
  Plan localPlan() {
    return plan();
  }

  @Override
  public final Integer call() {
    reserveForJson(json());
    Optional<Path> keys = machines.keys();
    if (keys.isPresent()) {
      return onNodes(Keys.in(keys.get()));
    }
    Plan plan = localPlan();
    return execute(plan, runOf(plan));
  }

  private int onNodes(Keys keys) {
    List<String> words = spec.root().commandLine().getParseResult().originalArgs();
    if (words.stream().anyMatch(word -> word.matches("(-d|--data=)?@-"))) {
      throw new BadInput("Nodes cannot read this machine's standard input. Give -d @FILE.");
    }
    Luggage luggage = new Luggage();
    machines.send().forEach(luggage::file);
    Plan plan = Inputs.from(luggage, this::plan);
    Run run = runOf(plan);
    try (Cluster cluster = Cluster.join(machines.nodes(), keys, console().err()::println)) {
      run.on(cluster);
      cluster.prepare(plan, words, luggage);
      return execute(plan, run);
    }
  }
}
