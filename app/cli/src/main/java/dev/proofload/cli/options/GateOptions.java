package dev.proofload.cli.options;

import dev.proofload.BadInput;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that compare a run with a reference. */
public final class GateOptions extends ComparisonOptions {
  @Option(
      names = "--against",
      paramLabel = "REFERENCE",
      description = "Compares the run with a run or a folder of runs, and fails if it is slower.")
  @Nullable Path against;

  public Optional<Path> against() {
    if (against == null && isGiven()) {
      throw new BadInput(
          "--tolerance, --floor and --ratio are for a comparison. Add --against RUN.");
    }
    return Optional.ofNullable(against);
  }
}
