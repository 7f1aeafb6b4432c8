package dev.proofload.cli.command.imports;

import dev.proofload.importers.results.ImportedLog;
import dev.proofload.importers.results.JtlImporter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "jtl",
    description = "Makes a run of JMeter's results, in CSV or XML.",
    footer = "  proofload import jtl results.jtl --out runs/4.1 --label release=4.1")
final class ImportJtlCommand extends ImportResultsCommand {
  @Mixin TimeFormatOption timeFormat = new TimeFormatOption();

  @Override
  ImportedLog read() {
    return JtlImporter.read(file, timeFormat.pattern);
  }
}
