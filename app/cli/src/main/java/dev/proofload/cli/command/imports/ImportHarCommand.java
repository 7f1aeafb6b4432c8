package dev.proofload.cli.command.imports;

import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.har.HarImporter;
import dev.proofload.store.FileErrors;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "har",
    description = "Writes a plan of a browser's HTTP Archive. It sends nothing.",
    footer = {
      "  proofload import har checkout.har --out checkout.yaml",
      "  proofload import har page.har --keep assets,cdn.example.net"
    })
final class ImportHarCommand extends GeneratePlanCommand {
  @Parameters(paramLabel = "FILE", description = "The archive.")
  Path file = Path.of("");

  @Mixin FilterOptions options = new FilterOptions();

  @Override
  public Integer call() {
    PlanOutput.requireUnused(out);
    return FileErrors.withinHeap(file, () -> write(HarImporter.read(file), options.filter(), out));
  }
}
