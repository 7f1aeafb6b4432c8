package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.soak.Soak;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that override a plan's {@code soak}. */
public final class SoakOptions {
  @Option(
      names = "--module-time",
      paramLabel = "TIME",
      description = "How long a module runs before the next (default 5m).")
  @Nullable Duration moduleTime;

  @Option(names = "--concurrent", paramLabel = "N", description = "Modules at once (default 4).")
  @Nullable Integer concurrent;

  @Option(
      names = "--report-every",
      paramLabel = "TIME",
      description = "How often the report is rewritten (default 10m).")
  @Nullable Duration reportEvery;

  @Option(
      names = "--hang-after",
      paramLabel = "TIME",
      description = "The overrun that counts as a hang (default 5m).")
  @Nullable Duration hangAfter;

  @Option(
      names = "--baseline",
      paramLabel = "TIME",
      description = "Growth is not judged before it (default: the first tenth).")
  @Nullable Duration baseline;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description = "As in 512MB or 80%% (default 90%%).")
  @Nullable String memoryLimit;

  @Option(
      names = "--freeze",
      negatable = true,
      description = "On a hang or at the memory limit, holds everything for a debugger.")
  @Nullable Boolean freeze;

  @Option(
      names = "--mttf",
      paramLabel = "TIME",
      description = "Gives the mean time to failure, which must be at least this (or 0).")
  @Nullable Duration mttf;

  @Option(
      names = "--qualify",
      paramLabel = "MODULE",
      description = "Tests one module: short runs, one long run, and beside itself.")
  @Nullable String qualify;

  @Option(
      names = "--has",
      paramLabel = "NAME",
      split = ",",
      description = "Names that are true of this machine, for the modules' conditions.")
  List<String> has = new ArrayList<>();

  /**
   * A soak lasts 900 minutes, unless a flag, {@code soak} or the plan's own load says otherwise.
   */
  public Plan applyTo(Plan plan, LoadOptions load) {
    Soak soak = applyFlags(plan.option(Soak.class).orElseGet(Soak::of));
    if (load.timing.duration != null) {
      soak = soak.duration(load.timing.duration);
    }
    if (!soak.modules().isEmpty()) {
      rejectLoadFlags(load);
      return soak.applyTo(plan);
    } else if (moduleTime != null || concurrent != null) {
      throw new BadInput("--module-time and --concurrent need a plan with 'modules'.");
    }
    boolean bringsLoad = plan.parts().stream().anyMatch(p -> !p.load().equals(Load.byDefault()));
    if (soak.duration().isEmpty() && !bringsLoad && load.closed.iterations == null) {
      soak = soak.duration(Soak.DURATION);
    }
    return soak.applyTo(load.applyTo(plan));
  }

  private Soak applyFlags(Soak soak) {
    soak = moduleTime == null ? soak : soak.moduleTime(moduleTime);
    soak = concurrent == null ? soak : soak.concurrent(concurrent);
    soak = reportEvery == null ? soak : soak.reportEvery(reportEvery);
    soak = hangAfter == null ? soak : soak.hangAfter(hangAfter);
    soak = baseline == null ? soak : soak.baseline(baseline);
    soak = memoryLimit == null ? soak : soak.memoryLimit(memoryLimit);
    soak = freeze == null ? soak : soak.freeze(freeze);
    soak = mttf == null ? soak : soak.mttf(mttf);
    soak = qualify == null ? soak : soak.qualify(qualify);
    return soak.has(has);
  }

  private static void rejectLoadFlags(LoadOptions load) {
    boolean any =
        Stream.<@Nullable Object>of(
                load.users,
                load.rate,
                load.closed.iterations,
                load.timing.warmup,
                load.timing.think,
                load.closed.pace,
                load.arrivals.maxUsers,
                load.timing.grace,
                load.timing.startTimeout,
                load.scale,
                load.repeat)
            .anyMatch(Objects::nonNull);
    if (any || load.arrivals.poisson) {
      throw new BadInput(
          "Modules take no load flag but --duration. Use --concurrent and --module-time.");
    }
  }
}
