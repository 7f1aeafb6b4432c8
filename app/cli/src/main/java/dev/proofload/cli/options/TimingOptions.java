package dev.proofload.cli.options;

import dev.proofload.Think;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that set the times of any load. */
final class TimingOptions {
  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description =
          "Measured time of the run, or of each level or trial, as in 30s or 1h30m (default: the plan's, or 10s).")
  @Nullable Duration duration;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      description =
          "Unmeasured time at the start. For a level or trial, the default is a fifth of its duration, up to 30s.")
  @Nullable Duration warmup;

  @Option(
      names = "--think",
      paramLabel = "TIME",
      description = "A pause after each iteration, as in 2s or 1s..3s.")
  @Nullable Think think;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      description = "How long work may go on after the end (default 30s).")
  @Nullable Duration grace;

  @Option(
      names = "--start-timeout",
      paramLabel = "TIME",
      description = "How long users may take to start (default 30s).")
  @Nullable Duration startTimeout;
}
