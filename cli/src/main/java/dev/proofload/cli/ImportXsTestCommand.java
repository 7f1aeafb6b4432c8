package dev.proofload.cli;

import dev.proofload.Kind;
import dev.proofload.analysis.scale.Sweep;
import dev.proofload.importers.results.Log;
import dev.proofload.importers.results.XsTest;
import picocli.CommandLine.Command;

@Command(
    name = "xstest",
    description = "Makes a sweep of XSTest's seven-column log.",
    footer = "  proofload import xstest test.log --out runs/old")
final class ImportXsTestCommand extends ImportLogCommand {
  @Override
  Log read() {
    return XsTest.read(file);
  }

  @Override
  Kind kind(Log log) {
    return Kind.of(Sweep.KIND, new Sweep(log.levels()));
  }
}
