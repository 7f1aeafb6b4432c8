package dev.proofload.cli.options;

import dev.proofload.Load;
import dev.proofload.Plan;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that shape each phase of a run whose director picks the levels. */
abstract class PhaseOptions {
  private static final Duration MAX_DEFAULT_WARMUP = Duration.ofSeconds(30);

  @ArgGroup(validate = false)
  TimingOptions timing = new TimingOptions();

  @Option(
      names = "--rest",
      paramLabel = "TIME",
      description = "The least idle time between levels or trials.")
  @Nullable Duration rest;

  /** Applies these flags along with those already set in {@code load}. */
  final Plan applyPhaseFlags(Plan plan, LoadOptions load) {
    load.timing = timing;
    Plan shaped = load.applyTo(rest == null ? plan : plan.rest(rest));
    return timing.warmup == null ? shaped.load(PhaseOptions::withDefaultWarmup) : shaped;
  }

  private static Load withDefaultWarmup(Load load) {
    if (load.warmup().isPositive() || (load instanceof Load.Users u && u.iterations() > 0)) {
      return load;
    }
    Duration fifth = load.duration().dividedBy(5);
    return load.warmup(fifth.compareTo(MAX_DEFAULT_WARMUP) < 0 ? fifth : MAX_DEFAULT_WARMUP);
  }
}
