package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.analysis.scale.PointTable;
import dev.proofload.analysis.scale.Scalability;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.report.Page;
import dev.proofload.report.ScalePresentation;
import dev.proofload.store.FileTrouble;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fit",
    description = "Fits the Universal Scalability Law to a table of users and throughput.",
    footer = {"  proofload fit table.csv", "  proofload fit table.csv --out fitted"})
final class FitCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE.csv", description = "A row for each measurement.")
  Path table = Path.of("");

  @Option(names = "--users-column", paramLabel = "NAME", description = "If it cannot be told.")
  @Nullable String usersColumn;

  @Option(names = "--throughput-column", paramLabel = "NAME", description = "Likewise.")
  @Nullable String throughputColumn;

  @Option(names = "--out", paramLabel = "DIR", description = "Writes a page with the chart there.")
  @Nullable Path out;

  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  @Override
  public Integer call() {
    reserveForJson(json);
    Scalability scale =
        Scalability.of(
            FileTrouble.withinHeap(
                table, () -> PointTable.read(table, usersColumn, throughputColumn)));
    Page page = ScalePresentation.page("" + table.getFileName(), scale);
    Path written = out == null ? null : write(out, page);
    Summary summary = new Summary(console());
    summary.verdict(page.verdict(), page.tone(), page.reason());
    page.sections().forEach(summary::section);
    if (written != null) {
      summary.report(written);
    }
    if (json) {
      console().json(scale);
    }
    return scale.law().isPresent() ? Exit.PASS : Exit.INVALID;
  }

  private static Path write(Path folder, Page page) {
    Path file = folder.resolve("report.html");
    try {
      Files.createDirectories(folder);
      return FileTrouble.writeNew(file, page.html());
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write %s: %s. Give --out a new folder.".formatted(file, FileTrouble.of(e)), e);
    }
  }
}
