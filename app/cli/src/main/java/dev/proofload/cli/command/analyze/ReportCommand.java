package dev.proofload.cli.command.analyze;

import dev.proofload.analysis.Answer;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.JsonOption;
import dev.proofload.cli.options.MarkdownOption;
import dev.proofload.report.export.RunExports;
import dev.proofload.runfolder.RunFolder;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin JsonOption json = new JsonOption();

  @Mixin MarkdownOption markdown = new MarkdownOption();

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
    reserveForJson(json.isSet());
    RunExports.check(
        Stream.of(markdown.file().orElse(null), csv, csvSeconds, hlog)
            .filter(Objects::nonNull)
            .toList());
    RunFolder folder = RunFolder.open(run);
    return runner().report(folder, json.isSet(), answer -> export(folder, answer));
  }

  private void export(RunFolder folder, Answer answer) {
    markdown.file().ifPresent(file -> RunExports.markdown(folder, answer, file));
    Optional.ofNullable(csv).ifPresent(file -> RunExports.csv(answer, file));
    Optional.ofNullable(csvSeconds).ifPresent(file -> RunExports.csvSeconds(folder, file));
    Optional.ofNullable(hlog).ifPresent(file -> RunExports.histogramLog(folder, file));
  }
}
