package dev.proofload.cli;

import dev.proofload.analysis.Answer;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.report.Reports;
import dev.proofload.store.RunFolder;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Rebuilds a run's summary and reports, even if it was killed.",
    footer = "  proofload report proofload-runs/2027-01-04_11-30-00")
final class ReportCommand extends Subcommand {
  @Parameters(paramLabel = "RUN", description = "A run's folder.")
  Path run = Path.of("");

  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  @Override
  public Integer call() {
    reserveForJson(json);
    RunFolder folder = RunFolder.open(run);
    Answer answer = Reports.rebuild(folder);
    Summary summary = new Summary(console());
    summary.all(answer);
    summary.report(Reports.page(folder));
    if (json) {
      console().json(answer.summary());
    }
    return Exit.of(answer.result().verdict());
  }
}
