package dev.proofload.cli.command.load;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.cli.options.JsonOption;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.engine.Run;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Runs one user once, with no think time, and shows each exchange.",
    footer = {
      "  proofload try http://localhost:8080/items/1",
      "  proofload try Checkout.java --set base=http://localhost:8080"
    })
public final class TryCommand extends PlanCommand {
  @Mixin JsonOption json = new JsonOption();

  @Override
  public Plan plan() {
    return target.plan();
  }

  @Override
  boolean json() {
    return json.isSet();
  }

  @Override
  Run createRun(Plan plan) {
    return Run.forTry(plan, console().out()::println);
  }

  @Override
  int execute(Plan plan, Run run) {
    runner().stopOnInterrupt(run);
    Result result = run.execute(entry -> {}).concluded();
    SummaryPrinter summary = new SummaryPrinter(console());
    summary.verdict(result);
    summary.errorsAndNotes(result);
    if (json.isSet()) {
      console().printJson(result);
    }
    return runner().exitCode(result);
  }
}
