package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.Criteria;
import dev.proofload.analysis.compare.Obstacles;
import dev.proofload.analysis.compare.Release;
import dev.proofload.analysis.compare.Shelf;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.terminal.Console;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.report.Exports;
import dev.proofload.report.Reports;
import dev.proofload.store.Json;
import dev.proofload.store.RunFolder;
import java.nio.file.Path;
import java.util.List;

/** Holds a run that has just ended against a reference. */
record Gate(Release reference, Criteria criteria) {
  /** Refuses, before any load, a reference against which no run could be judged. */
  static Gate of(Path path, Criteria criteria) {
    Release reference = Shelf.reference(path);
    Obstacles.within(reference)
        .ifPresent(
            why -> {
              throw new BadInput("Cannot use %s as the reference. %s".formatted(path, why));
            });
    criteria.check(List.of(reference));
    return new Gate(reference, criteria);
  }

  /** Shows the comparison, keeps it in the run's folder, and gives the exit status of both. */
  int close(RunFolder run, Answer answer, int status, Console console, OutputOptions output) {
    Comparison comparison = Comparison.of(reference, Shelf.release(run.path()), criteria);
    Dossier dossier = Dossier.of(comparison);
    dossier.show(console);
    if (output.json()) {
      console.json(
          answer.summary().asObject().set("comparison", Json.MAPPER.valueToTree(comparison)));
    }
    new Summary(console).report(dossier.keep(run.path()));
    Reports.writeJunit(run, answer);
    output.markdown().ifPresent(file -> Exports.markdown(run, answer, file, dossier.brief()));
    return status == Exit.PASS ? Exit.of(comparison.verdict()) : status;
  }
}
