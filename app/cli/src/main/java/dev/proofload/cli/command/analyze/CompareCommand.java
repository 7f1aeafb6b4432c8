package dev.proofload.cli.command.analyze;

import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.runner.ComparisonOutput;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Says whether a release got slower, and in which step and method.",
    footer = {
      "  proofload compare runs/1.4 runs/1.5",
      "  proofload compare runs/1.4 runs/1.5 --tolerance 5%% --out compared",
      "  proofload compare runs/1.4 runs/1.5 --format markdown > comment.md",
      "",
      "Exit status: 0 same or faster, 1 slower, 2 bad input, 3 inconclusive."
    })
public final class CompareCommand extends ComparisonOutputCommand {
  @Parameters(
      index = "0",
      paramLabel = "REFERENCE",
      description = "A run, a folder of runs, or a folder with a marked reference.")
  Path reference = Path.of("");

  @Parameters(index = "1", paramLabel = "CANDIDATE", description = "A run, or a folder of runs.")
  Path candidate = Path.of("");

  @Override
  public Integer call() {
    Comparison comparison =
        Comparison.of(
            RunRepository.reference(reference, candidate),
            RunRepository.release(candidate),
            criteria.criteria());
    publish(ComparisonOutput.of(comparison));
    return ExitCode.of(comparison.verdict());
  }
}
