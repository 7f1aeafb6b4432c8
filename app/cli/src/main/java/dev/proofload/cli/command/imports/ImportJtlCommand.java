package dev.proofload.cli.command.imports;

import dev.proofload.importers.results.ImportedLog;
import dev.proofload.importers.results.JtlImporter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "jtl",
    description = "Makes a run of JMeter's results, in CSV or XML.",
    footer = "  proofload import jtl results.jtl --out runs/4.1 --label release=4.1")
final class ImportJtlCommand extends ImportResultsCommand {
  @Option(names = "--time-format", paramLabel = "PATTERN", description = TIME_FORMAT_HELP)
  String timeFormat = "";

  @Override
  ImportedLog read() {
    return JtlImporter.read(file, timeFormat);
  }
}
