package dev.proofload.cli.runner;

import dev.proofload.BadInput;
import dev.proofload.analysis.compare.ComparabilityCheck;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.ComparisonCriteria;
import dev.proofload.analysis.compare.Release;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.runfolder.RunFolder;
import java.nio.file.Path;
import java.util.List;

/** Compares a finished run with a reference. */
public record RegressionGate(Release reference, ComparisonCriteria criteria) {
  /** Refuses an unusable reference before any load is sent. */
  public static RegressionGate of(Path path, ComparisonCriteria criteria) {
    Release reference = RunRepository.reference(path);
    ComparabilityCheck.problemWithin(reference)
        .ifPresent(
            why -> {
              throw new BadInput("Cannot use %s as the reference. %s".formatted(path, why));
            });
    criteria.check(List.of(reference));
    return new RegressionGate(reference, criteria);
  }

  Comparison compare(RunFolder run) {
    return Comparison.of(reference, RunRepository.release(run.path()), criteria);
  }
}
