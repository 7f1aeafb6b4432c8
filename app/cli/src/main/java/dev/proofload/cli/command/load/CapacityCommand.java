package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.cli.options.CapacityOptions;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

@Command(
    description = "Finds the highest rate at which the rules hold.",
    footer = {
      "  proofload capacity http://localhost:8080/ --require 'p99 < 100ms'",
      "  proofload capacity plan.yaml --rate 500 --max-rate 5000 --duration 1m"
    })
public final class CapacityCommand extends LoadCommand {
  @ArgGroup(validate = false, heading = "%nTrials:%n", order = 1)
  CapacityOptions trials = new CapacityOptions();

  @Override
  public Plan plan() {
    return trials.applyTo(ruleOptions.applyTo(target.plan()));
  }
}
