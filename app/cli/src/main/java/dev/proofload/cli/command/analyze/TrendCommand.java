package dev.proofload.cli.command.analyze;

import dev.proofload.analysis.compare.ReleaseTrend;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.runner.ComparisonOutput;
import dev.proofload.report.Page;
import dev.proofload.report.compare.TrendPage;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Draws a folder of labelled runs as a trend by release.",
    footer = {"  proofload trend runs --out trend", "  proofload trend runs --by commit"})
public final class TrendCommand extends ComparisonOutputCommand {
  @Parameters(paramLabel = "FOLDER", description = "Holds runs, or folders of runs.")
  Path folder = Path.of("");

  @Option(
      names = "--by",
      paramLabel = "LABEL",
      description = "The label that tells releases apart (default release).")
  String label = RunRepository.RELEASE_LABEL;

  @Override
  public Integer call() {
    ReleaseTrend trend =
        ReleaseTrend.of(RunRepository.releasesByLabel(folder, label), criteria.criteria());
    TrendPage view = new TrendPage("" + folder.toAbsolutePath().normalize().getFileName(), trend);
    Page page = view.page();
    publish(new ComparisonOutput("trend", page, page, view.csvTable(), trend));
    return ExitCode.PASS;
  }
}
