package dev.proofload.cli.command.analyze;

import dev.proofload.analysis.Answer;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.report.export.RunExports;
import dev.proofload.runfolder.RunFolder;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Rebuilds a run's summary and reports, even if it was killed.",
    footer = {
      "  proofload report proofload-runs/2027-01-04_11-30-00",
      "  proofload report nightly --markdown summary.md --csv steps.csv --hlog latency.hlog"
    })
public final class ReportCommand extends Subcommand {
  @Parameters(paramLabel = "RUN", description = "A run's folder.")
  Path run = Path.of("");

  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Writes the verdict and its tables as Markdown, for a CI summary.")
  @Nullable Path markdown;

  @Option(names = "--csv", paramLabel = "FILE", description = "Writes a row for each step.")
  @Nullable Path csv;

  @Option(
      names = "--csv-seconds",
      paramLabel = "FILE",
      description = "Writes a row for each step in each second.")
  @Nullable Path csvSeconds;

  @Option(names = "--hlog", paramLabel = "FILE", description = "Writes an HdrHistogram log.")
  @Nullable Path hlog;

  @Override
  public Integer call() {
    reserveForJson(json);
    RunExports.check(Stream.of(markdown, csv, csvSeconds, hlog).filter(Objects::nonNull).toList());
    RunFolder folder = RunFolder.open(run);
    return runner().report(folder, json, answer -> export(folder, answer));
  }

  private void export(RunFolder folder, Answer answer) {
    Optional.ofNullable(markdown).ifPresent(file -> RunExports.markdown(folder, answer, file));
    Optional.ofNullable(csv).ifPresent(file -> RunExports.csv(answer, file));
    Optional.ofNullable(csvSeconds).ifPresent(file -> RunExports.csvSeconds(folder, file));
    Optional.ofNullable(hlog).ifPresent(file -> RunExports.histogramLog(folder, file));
  }
}
