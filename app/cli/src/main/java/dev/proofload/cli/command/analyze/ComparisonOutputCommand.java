package dev.proofload.cli.command.analyze;

import dev.proofload.BadInput;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.ComparisonOptions;
import dev.proofload.cli.runner.ComparisonOutput;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.runfolder.RunFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that sends no load, and computes its result from saved runs. */
abstract class ComparisonOutputCommand extends Subcommand {
  @Mixin ComparisonOptions criteria = new ComparisonOptions();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes the answer there as HTML, Markdown, CSV and JSON.")
  @Nullable Path out;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "Prints markdown, csv, html or json, and nothing else, to stdout.")
  ComparisonOutput.@Nullable Format format;

  @Option(names = "--json", description = "The same as --format json.")
  boolean json;

  final void publish(ComparisonOutput comparisonOutput) {
    if (out != null && RunFolder.isAt(out)) {
      // A comparison in a run's folder is part of that run's verdict.
      throw new BadInput("%s is a run's folder. Give --out another.".formatted(out));
    }
    Path page = out == null ? null : comparisonOutput.write(out);
    ComparisonOutput.Format printed = json ? ComparisonOutput.Format.JSON : format;
    if (printed != null) {
      console().out().print(comparisonOutput.render(printed));
      console().reserveForJson();
    }
    comparisonOutput.show(console());
    if (page != null) {
      new SummaryPrinter(console()).reportPath(page);
    }
  }
}
