package dev.proofload.cli.options;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Think;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that shape each phase of a run whose director picks the levels. */
abstract class PhaseOptions {
  private static final Duration MAX_DEFAULT_WARMUP = Duration.ofSeconds(30);

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Measured time of each level or trial (default: the plan's, or 10s).")
  @Nullable Duration duration;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      description = "Unmeasured time before each (default a fifth of that, up to 30s).")
  @Nullable Duration warmup;

  @Option(names = "--rest", paramLabel = "TIME", description = "The least idle time between them.")
  @Nullable Duration rest;

  @Option(names = "--think", paramLabel = "TIME", description = "A rest after each iteration.")
  @Nullable Think think;

  @Option(names = "--grace", paramLabel = "TIME", description = "As for run (default 30s).")
  @Nullable Duration grace;

  @Option(names = "--start-timeout", paramLabel = "TIME", description = "As for run (default 30s).")
  @Nullable Duration startTimeout;

  /** Applies these flags along with those already set in {@code load}. */
  final Plan applyPhaseFlags(Plan plan, LoadOptions load) {
    load.duration = duration;
    load.warmup = warmup;
    load.think = think;
    load.grace = grace;
    load.startTimeout = startTimeout;
    Plan shaped = load.applyTo(rest == null ? plan : plan.rest(rest));
    return warmup == null ? shaped.load(PhaseOptions::withDefaultWarmup) : shaped;
  }

  private static Load withDefaultWarmup(Load load) {
    if (load.warmup().isPositive() || (load instanceof Load.Users u && u.iterations() > 0)) {
      return load;
    }
    Duration fifth = load.duration().dividedBy(5);
    return load.warmup(fifth.compareTo(MAX_DEFAULT_WARMUP) < 0 ? fifth : MAX_DEFAULT_WARMUP);
  }
}
