package dev.proofload.soak;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Threads;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.probes.MachineInfo;
import dev.proofload.probes.Probes;
import dev.proofload.spi.HaltOnInterrupt;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.RunKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Builds a soak's plan from the engine's parts. */
final class SoakPlanBuilder {
  /** Time to record a hang's stacks and end it, if it is detected just as the soak ends. */
  private static final Duration HANG_CLEANUP_TIME = Duration.ofSeconds(30);

  static final String SELF = "self";

  private final Soak soak;
  private final SoakMonitor monitor;
  private final List<SoakSetup.Listed> listed = new ArrayList<>();
  private final List<SoakModule> runnable = new ArrayList<>();

  SoakPlanBuilder(Soak soak) {
    this.soak = soak;
    monitor = new SoakMonitor(soak);
    Set<String> has = new HashSet<>(soak.has);
    has.addAll(MachineInfo.names());
    for (SoakModule module : soak.modules) {
      if (soak.qualify == null || soak.qualify.equals(module.name())) {
        Optional<String> skipReason = module.skipReason(has);
        listed.add(
            new SoakSetup.Listed(
                module.name(), module.weight(), module.minTime(), skipReason.orElse(null)));
        if (skipReason.isEmpty()) {
          runnable.add(module);
        }
      }
    }
  }

  Plan plan(Plan base) {
    if (soak.qualify != null && soak.mttf != null) {
      throw new BadInput("'qualify' and 'mttf' are two kinds of test. Keep one.");
    }
    Duration duration = soak.duration().orElse(Soak.DURATION);
    Plan plan = soak.modules.isEmpty() ? monitoredPlan(base) : modulePlan(base, duration);
    if (soak.modules.isEmpty()) {
      duration =
          plan.parts().stream()
              .map(p -> p.load().duration())
              .max(Comparator.naturalOrder())
              .orElseThrow();
    }
    SoakSetup setup =
        new SoakSetup(
            soak.qualify != null
                ? SoakSetup.Test.QUALIFY
                : soak.mttf != null ? SoakSetup.Test.MTTF : SoakSetup.Test.INTEGRATION,
            duration,
            soak.moduleTime,
            soak.concurrent,
            soak.reportEvery,
            soak.hangAfter,
            soak.baseline,
            soak.memoryLimit.text(),
            soak.freeze,
            Objects.requireNonNullElse(soak.mttf, Duration.ZERO),
            listed,
            plan.probes().stream()
                .filter(p -> !(p instanceof SoakMonitor))
                .map(Probe::name)
                .toList(),
            MachineInfo.details());
    return plan.using(forcedGc(duration)).probe(monitor).using(RunKind.of(SoakSetup.KIND, setup));
  }

  private Plan monitoredPlan(Plan base) {
    if (soak.freeze) {
      throw new BadInput(
          "Only modules can be frozen. Put the work under 'modules', or drop 'freeze'.");
    }
    Plan plan = soak.duration().map(time -> base.load(load -> load.lasting(time))).orElse(base);
    return plan.parts(
        plan.parts().stream()
            .map(p -> new Plan.Part(p.name(), () -> new MonitoredScenario(p, monitor), p.load()))
            .toList());
  }

  private Plan modulePlan(Plan base, Duration duration) {
    Plan plan =
        base.parts(List.of(slots(soak.concurrent, duration, soak.moduleTime)))
            .threads(Threads.PLATFORM)
            .grace(soak.freeze ? Load.FOREVER : soak.hangAfter.plus(HANG_CLEANUP_TIME))
            .using(new HaltOnInterrupt())
            .using(director(duration));
    boolean hasJava =
        runnable.stream().anyMatch(m -> m.body() instanceof SoakModule.Code c && c.usersCode());
    boolean given =
        base.probes().stream()
            .anyMatch(p -> p.name().equals(SELF) && !(p instanceof AutoSelfProbe));
    long seconds = forcedGc(duration).every().toSeconds();
    return hasJava && !given
        ? plan.probe(new AutoSelfProbe(Probes.of(SELF + "#gc=" + seconds + "s")))
        : plan;
  }

  /**
   * Forces garbage collections often enough to see the heap grow and to tell modules apart, but no
   * more, since each one pauses the JVM.
   */
  private Probe.Collect forcedGc(Duration duration) {
    long seconds =
        soak.modules.isEmpty()
            ? duration.toSeconds() / 50
            : Math.min(soak.moduleTime.toSeconds() / 4, duration.toSeconds() / 100);
    return new Probe.Collect(Duration.ofSeconds(Math.max(1, seconds)));
  }

  private PhaseDirector director(Duration duration) {
    Duration third = duration.dividedBy(3);
    List<Plan.Part> phases =
        soak.qualify == null
            ? List.of()
            : List.of(
                slots(1, third, soak.moduleTime.dividedBy(10)),
                slots(1, third, third),
                slots(2, third, soak.moduleTime));
    return phases.isEmpty()
        ? PhaseDirector.repeat(1)
        : (plan, done) ->
            phases.stream()
                .skip(done.size())
                .findFirst()
                .filter(next -> done.stream().allMatch(Result::complete))
                .map(next -> plan.parts(List.of(next)));
  }

  private Plan.Part slots(int concurrent, Duration duration, Duration moduleTime) {
    return new Plan.Part("modules", () -> slot(moduleTime), Load.users(concurrent, duration));
  }

  /**
   * Checks for runnable modules only as the run starts, since command-line flags may still declare
   * what they need.
   */
  private ModuleSlot slot(Duration moduleTime) {
    if (runnable.isEmpty()) {
      throw new BadInput(
          "No module can run here. "
              + String.join(
                  " ",
                  listed.stream()
                      .limit(20)
                      .map(m -> m.name() + ": " + m.skipped() + ".")
                      .toList()));
    }
    return new ModuleSlot(runnable, moduleTime, monitor);
  }

  /**
   * The probe on this JVM that a soak adds automatically, and replaces if the soak is applied
   * again.
   */
  private record AutoSelfProbe(Probe probe) implements Probe {
    @Override
    public String name() {
      return probe.name();
    }

    @Override
    public Place place() {
      return probe.place();
    }

    @Override
    public Sampler open() throws Exception {
      return probe.open();
    }
  }
}
