package dev.proofload.cli;

import dev.proofload.cli.options.JudgingOptions;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.options.Target;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    description = "Puts a target under load, and gives a verdict.",
    footer = {
      "  proofload run http://localhost:8080/ --users 64 --duration 30s",
      "  proofload run http://localhost:8080/carts -d @cart.json --rate 200 --require 'p99 < 100ms'",
      "  proofload run plan.yaml --set base=http://localhost:8080 --scale 0.1",
      "  proofload run Checkout.java --set base=http://localhost:8080 --rate 50 --warmup 10s",
      "  proofload run --class com.acme.Checkout --classpath 'target/classes:lib/*'"
    })
final class RunCommand extends Subcommand {
  @Mixin Target target = new Target();

  @ArgGroup(validate = false, heading = "%nLoad:%n", order = 1)
  LoadOptions load = new LoadOptions();

  @ArgGroup(validate = false, heading = "%nJudging:%n", order = 2)
  JudgingOptions judging = new JudgingOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 5)
  OutputOptions output = new OutputOptions();

  @Override
  public Integer call() {
    reserveForJson(output.json());
    return runner().run(judging.applyTo(load.applyTo(target.plan(load::override))), output);
  }
}
