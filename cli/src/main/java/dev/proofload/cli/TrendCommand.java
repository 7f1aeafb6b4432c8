package dev.proofload.cli;

import dev.proofload.analysis.compare.Shelf;
import dev.proofload.analysis.compare.Trend;
import dev.proofload.report.Page;
import dev.proofload.report.TrendPage;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "trend",
    description = "Draws a folder of labelled runs as a trend by release.",
    footer = {"  proofload trend runs --out trend", "  proofload trend runs --by commit"})
final class TrendCommand extends DossierCommand {
  @Parameters(paramLabel = "FOLDER", description = "Holds runs, or folders of runs.")
  Path folder = Path.of("");

  @Option(
      names = "--by",
      paramLabel = "LABEL",
      description = "The label that tells releases apart (default release).")
  String label = Shelf.RELEASE;

  @Override
  public Integer call() {
    Trend trend = Trend.of(Shelf.history(folder, label), criteria.criteria());
    TrendPage view = new TrendPage("" + folder.toAbsolutePath().normalize().getFileName(), trend);
    Page page = view.page();
    publish(new Dossier("trend", page, page, view.sheet(), trend));
    return Exit.PASS;
  }
}
