package dev.proofload.cli.command.analyze;

import dev.proofload.BadInput;
import dev.proofload.analysis.scale.Scalability;
import dev.proofload.analysis.scale.ThroughputCsv;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.JsonOption;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.report.Page;
import dev.proofload.report.run.ScalabilityView;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Fits the Universal Scalability Law to a table of users and throughput.",
    footer = {"  proofload fit table.csv", "  proofload fit table.csv --out fitted"})
public final class FitCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE.csv", description = "A row for each measurement.")
  Path table = Path.of("");

  @Option(
      names = "--users-column",
      paramLabel = "NAME",
      description = "The users column, if not detected.")
  @Nullable String usersColumn;

  @Option(
      names = "--throughput-column",
      paramLabel = "NAME",
      description = "The throughput column, if not detected.")
  @Nullable String throughputColumn;

  @Option(names = "--out", paramLabel = "DIR", description = "Writes a page with the chart there.")
  @Nullable Path out;

  @Mixin JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    reserveForJson(json.isSet());
    Scalability scale =
        Scalability.of(
            FileErrors.withinHeap(
                table, () -> ThroughputCsv.read(table, usersColumn, throughputColumn)));
    Page page = ScalabilityView.page("" + table.getFileName(), scale);
    Path written = out == null ? null : write(out, page);
    SummaryPrinter summary = new SummaryPrinter(console());
    summary.verdict(page.verdict(), page.tone(), page.reason());
    page.sections().forEach(summary::section);
    if (written != null) {
      summary.reportPath(written);
    }
    if (json.isSet()) {
      console().printJson(scale);
    }
    return scale.law().isPresent() ? ExitCode.PASS : ExitCode.INVALID;
  }

  private static Path write(Path folder, Page page) {
    Path file = folder.resolve("report.html");
    try {
      Files.createDirectories(folder);
      return FileErrors.writeNew(file, page.html());
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write %s: %s. Give --out a new folder.".formatted(file, FileErrors.of(e)), e);
    }
  }
}
