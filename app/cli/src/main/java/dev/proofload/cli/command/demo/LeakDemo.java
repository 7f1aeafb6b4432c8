package dev.proofload.cli.command.demo;

import static java.time.Duration.ofSeconds;

import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.options.SoakOptions;
import dev.proofload.demo.Warehouse;
import dev.proofload.soak.Soak;
import dev.proofload.soak.SoakModule;
import java.io.IOException;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;

@Command(
    name = "leak",
    description = "A soak of six modules that finds two leaks, a deadlock and a flaky module.",
    footer = {"  proofload demo leak", "  proofload demo leak --freeze"})
final class LeakDemo extends Subcommand {
  @ArgGroup(validate = false, heading = "%nSoak:%n", order = 1)
  SoakOptions soak = new SoakOptions();

  @ArgGroup(validate = false, heading = "%nLoad (only --duration):%n", order = 2)
  LoadOptions load = new LoadOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 3)
  OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    reserveForJson(output.json());
    try (Warehouse warehouse = new Warehouse()) {
      SoakModule[] modules =
          warehouse.modules().entrySet().stream()
              .map(module -> SoakModule.of(module.getKey(), module::getValue))
              .toArray(SoakModule[]::new);
      Soak demo =
          Soak.of(modules)
              .duration(ofSeconds(50))
              .moduleTime(ofSeconds(1))
              .hangAfter(ofSeconds(3))
              .reportEvery(ofSeconds(10));
      var plan = demo.plan().describedAs("A warehouse with planted faults", "");
      return runner().run(soak.applyTo(plan, load), output);
    }
  }
}
