package dev.proofload.cli.command;

import dev.proofload.cli.process.ExitCode;
import dev.proofload.plan.PlanKeys;
import picocli.CommandLine.Command;

@Command(
    description = "Prints the JSON Schema with which editors check and complete a plan.",
    footer = "  proofload schema > plan.schema.json")
public final class SchemaCommand extends Subcommand {
  @Override
  public Integer call() {
    console().out().print(PlanKeys.schema());
    return ExitCode.PASS;
  }
}
