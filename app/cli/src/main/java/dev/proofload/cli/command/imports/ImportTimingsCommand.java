package dev.proofload.cli.command.imports;

import dev.proofload.BadInput;
import dev.proofload.importers.results.ImportedLog;
import dev.proofload.importers.results.TimingsImporter;
import dev.proofload.text.Text;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "timings",
    description = "Makes a run of a log of method calls, with service, method and duration.",
    footer = "  proofload import timings calls.log --unit ms --out runs/4.1")
final class ImportTimingsCommand extends ImportResultsCommand {
  @Option(
      names = "--unit",
      paramLabel = "UNIT",
      description = "Of the durations: s (the default), ms, us or ns.")
  String unit = "s";

  @Mixin TimeFormatOption timeFormat = new TimeFormatOption();

  @Override
  ImportedLog read() {
    TimeUnit of =
        switch (unit) {
          case "s" -> TimeUnit.SECONDS;
          case "ms" -> TimeUnit.MILLISECONDS;
          case "us", "µs" -> TimeUnit.MICROSECONDS;
          case "ns" -> TimeUnit.NANOSECONDS;
          default ->
              throw new BadInput(
                  "--unit: there is no unit '%s'. Use s, ms, us or ns."
                      .formatted(Text.plain(unit)));
        };
    return TimingsImporter.read(file, of, timeFormat.pattern);
  }
}
