package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.cli.options.SweepOptions;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

@Command(
    description = "Runs at rising numbers of users, and says where throughput stops growing.",
    footer = {
      "  proofload sweep http://localhost:8080/ --users 1,2,4,8,16,32",
      "  proofload sweep plan.yaml --users 50,100,200,400 --duration 2m"
    })
public final class SweepCommand extends LoadCommand {
  @ArgGroup(validate = false, heading = "%nLevels:%n", order = 1)
  SweepOptions levels = new SweepOptions();

  @Override
  public Plan plan() {
    return levels.applyTo(ruleOptions.applyTo(target.plan()));
  }
}
