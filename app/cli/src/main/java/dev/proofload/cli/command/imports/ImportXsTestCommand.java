package dev.proofload.cli.command.imports;

import dev.proofload.analysis.scale.Sweep;
import dev.proofload.importers.results.ImportedLog;
import dev.proofload.importers.results.XsTestImporter;
import dev.proofload.spi.RunKind;
import picocli.CommandLine.Command;

@Command(
    name = "xstest",
    description = "Makes a sweep of XSTest's seven-column log.",
    footer = "  proofload import xstest test.log --out runs/old")
final class ImportXsTestCommand extends ImportResultsCommand {
  @Override
  ImportedLog read() {
    return XsTestImporter.read(file);
  }

  @Override
  RunKind kind(ImportedLog log) {
    return RunKind.of(Sweep.KIND, new Sweep(log.levels()));
  }
}
