package dev.proofload.cli.command.imports;

import dev.proofload.importers.curl.CurlImporter;
import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.store.FileErrors;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "curl",
    description = "Writes a plan of curl commands, for bash or cmd. It runs nothing.",
    footer = {
      "  proofload import curl request.txt --out plan.yaml",
      "  pbpaste | proofload import curl -"
    })
final class ImportCurlCommand extends GeneratePlanCommand {
  @Parameters(paramLabel = "FILE", description = "The commands, or - for standard input.")
  Path file = Path.of("");

  @Override
  public Integer call() {
    PlanOutput.requireUnused(out);
    boolean piped = file.toString().equals("-");
    return FileErrors.withinHeap(
        file,
        () ->
            write(
                piped ? CurlImporter.read("standard input", System.in) : CurlImporter.read(file),
                RequestFilter.DEFAULT,
                out));
  }
}
