package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.cli.options.GateOptions;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.runner.RegressionGate;
import java.util.Optional;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

@Command(
    description = "Puts a target under load, and gives a verdict.",
    footer = {
      "  proofload run http://localhost:8080/ --users 64 --duration 30s",
      "  proofload run http://localhost:8080/carts -d @cart.json --rate 200 --require 'p99 < 100ms'",
      "  proofload run plan.yaml --set base=http://localhost:8080 --scale 0.1",
      "  proofload run Checkout.java --set base=http://localhost:8080 --rate 50 --warmup 10s",
      "  proofload run --junit com.acme.ShopTest#checkout --classpath 'target/test-classes:lib/*'",
      "  proofload run --class com.acme.Checkout --classpath 'target/classes:lib/*'"
    })
public final class RunCommand extends LoadCommand {
  @ArgGroup(validate = false, heading = "%nLoad:%n", order = 1)
  LoadOptions load = new LoadOptions();

  @ArgGroup(validate = false, heading = "%nComparing:%n", order = 6)
  GateOptions gateOptions = new GateOptions();

  @Override
  Optional<RegressionGate> gate() {
    return gateOptions
        .against()
        .map(reference -> RegressionGate.of(reference, gateOptions.criteria()));
  }

  @Override
  public Plan plan() {
    return load.applyTo(ruleOptions.applyTo(target.plan(load::override)));
  }
}
