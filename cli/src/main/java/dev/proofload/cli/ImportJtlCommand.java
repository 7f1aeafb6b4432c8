package dev.proofload.cli;

import dev.proofload.importers.results.Jtl;
import dev.proofload.importers.results.Log;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "jtl",
    description = "Makes a run of JMeter's results, in CSV or XML.",
    footer = "  proofload import jtl results.jtl --out runs/4.1 --label release=4.1")
final class ImportJtlCommand extends ImportLogCommand {
  @Option(names = "--time-format", paramLabel = "PATTERN", description = TIME_FORMAT)
  String timeFormat = "";

  @Override
  Log read() {
    return Jtl.read(file, timeFormat);
  }
}
