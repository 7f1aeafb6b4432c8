package dev.proofload.cli;

import dev.proofload.importers.curl.Curl;
import dev.proofload.importers.draft.Keep;
import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.store.FileTrouble;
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
final class ImportCurlCommand extends DraftCommand {
  @Parameters(paramLabel = "FILE", description = "The commands, or - for standard input.")
  Path file = Path.of("");

  @Override
  public Integer call() {
    PlanOutput.requireFree(out);
    boolean piped = file.toString().equals("-");
    return FileTrouble.withinHeap(
        file,
        () ->
            write(
                piped ? Curl.read("standard input", System.in) : Curl.read(file),
                Keep.DEFAULT,
                out));
  }
}
