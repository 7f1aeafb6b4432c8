package dev.proofload.cli;

import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.har.Har;
import dev.proofload.store.FileTrouble;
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
final class ImportHarCommand extends DraftCommand {
  @Parameters(paramLabel = "FILE", description = "The archive.")
  Path file = Path.of("");

  @Mixin KeepOptions options = new KeepOptions();

  @Override
  public Integer call() {
    PlanOutput.requireFree(out);
    return FileTrouble.withinHeap(file, () -> write(Har.read(file), options.keep(), out));
  }
}
