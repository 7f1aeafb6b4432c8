package dev.proofload.cli.options;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for users who repeat their work. */
final class ClosedModelOptions {
  @Option(names = "--iterations", paramLabel = "N", description = "Measured iterations per user.")
  @Nullable Long iterations;

  @Option(
      names = "--pace",
      paramLabel = "TIME",
      description = "The time from one of a user's iterations to the next.")
  @Nullable Duration pace;
}
