package dev.proofload.cli.command.analyze;

import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.text.Text;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Marks a run as the one that later runs are compared with.",
    footer = {"  proofload reference runs/1.4", "  proofload run plan.yaml --against runs"})
public final class ReferenceCommand extends Subcommand {
  @Parameters(paramLabel = "RUN", description = "A run, or a folder with the runs of one release.")
  Path run = Path.of("");

  @Override
  public Integer call() {
    Path runsFolder = RunRepository.markReference(run);
    String line =
        run + " is now the reference. Hold a run against it with: --against " + runsFolder;
    console().out().println(Text.plain(line));
    return ExitCode.PASS;
  }
}
