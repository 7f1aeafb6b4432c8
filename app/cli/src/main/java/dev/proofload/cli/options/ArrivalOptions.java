package dev.proofload.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for iterations that arrive at a rate. */
final class ArrivalOptions {
  @Option(
      names = "--max-users",
      paramLabel = "N",
      description = "The cap on users under a rate (default --users, or else 10,000).")
  @Nullable Integer maxUsers;

  @Option(names = "--poisson", description = "Random gaps between arrivals, instead of even ones.")
  boolean poisson;
}
