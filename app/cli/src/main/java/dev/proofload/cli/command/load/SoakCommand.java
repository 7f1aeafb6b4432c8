package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.options.SoakOptions;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

@Command(
    description = "Runs modules or a plan for hours, and names what hangs or leaks.",
    footer = {
      "  proofload soak soak.yaml --probe jmx://localhost:9010",
      "  proofload soak oemstress.ini --has postgres --duration 8h",
      "  proofload soak soak.yaml --qualify backup --duration 30m",
      "  proofload soak http://localhost:8080/ --rate 50 --duration 2h --probe pid:4711"
    })
public final class SoakCommand extends LoadCommand {
  @ArgGroup(validate = false, heading = "%nSoak:%n", order = 0)
  SoakOptions soak = new SoakOptions();

  @ArgGroup(validate = false, heading = "%nLoad (with modules, only --duration):%n", order = 1)
  LoadOptions load = new LoadOptions();

  @Override
  public Plan plan() {
    return ruleOptions.applyTo(soak.applyTo(target.plan(), load));
  }
}
