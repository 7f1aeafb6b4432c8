package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.Criteria;
import dev.proofload.analysis.compare.Obstacles;
import dev.proofload.analysis.compare.Release;
import dev.proofload.analysis.compare.Shelf;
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

  Comparison compare(RunFolder run) {
    return Comparison.of(reference, Shelf.release(run.path()), criteria);
  }
}
