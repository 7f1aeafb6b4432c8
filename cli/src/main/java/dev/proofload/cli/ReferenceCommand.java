package dev.proofload.cli;

import dev.proofload.analysis.compare.Shelf;
import dev.proofload.text.Text;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "reference",
    description = "Marks a run as the one that later runs are held against.",
    footer = {"  proofload reference runs/1.4", "  proofload run plan.yaml --against runs"})
final class ReferenceCommand extends Subcommand {
  @Parameters(paramLabel = "RUN", description = "A run, or a folder with the runs of one release.")
  Path run = Path.of("");

  @Override
  public Integer call() {
    Path shelf = Shelf.mark(run);
    String line = run + " is now the reference. Hold a run against it with: --against " + shelf;
    console().out().println(Text.plain(line));
    return Exit.PASS;
  }
}
