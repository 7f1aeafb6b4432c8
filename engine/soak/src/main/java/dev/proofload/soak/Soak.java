package dev.proofload.soak;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.SoakAnalysis;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.engine.Run;
import dev.proofload.spi.RunKind;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A long run of modules drawn at random, or of an ordinary plan, that is watched for hangs and
 * leaks. Immutable.
 *
 * <pre>{@code
 * Plan plan = Soak.of(SoakModule.of("orders", Checkout::new), SoakModule.command("backup", "./b.sh"))
 *     .duration(Duration.ofHours(8)).plan().probe(Probes.of("pid:4711"));
 * Soak.run(plan).result().assertPassed();
 * }</pre>
 */
public final class Soak implements Plan.Option, Cloneable {
  public static final Duration DURATION = Duration.ofHours(15);

  private static final int MAX_MODULES = 200;
  private static final int MAX_CONCURRENT = 1000;

  // Set only on a fresh copy, in with(), before anyone else can see it.
  List<SoakModule> modules = List.of();
  @Nullable Duration duration;
  Duration moduleTime = Duration.ofMinutes(5);
  int concurrent = 4;
  Duration reportEvery = Duration.ofMinutes(10);
  Duration hangAfter = Duration.ofMinutes(5);
  Duration baseline = Duration.ZERO;
  MemoryLimit memoryLimit = MemoryLimit.DEFAULT;
  boolean freeze;
  @Nullable Duration mttf;
  @Nullable String qualify;
  List<String> has = List.of();

  private Soak() {}

  /** With no modules, it watches the plan that it is applied to. */
  public static Soak of(SoakModule... modules) {
    if (modules.length > MAX_MODULES) {
      throw new BadInput(
          "A soak can have %s modules, and this has %s.".formatted(MAX_MODULES, modules.length));
    }
    Set<String> names = new HashSet<>();
    for (SoakModule module : modules) {
      if (!names.add(module.name())) {
        throw new BadInput("Two modules are named '%s'. Rename one.".formatted(module.name()));
      }
    }
    return new Soak().with(soak -> soak.modules = List.of(modules));
  }

  /** Runs a soak's plan and gives its findings, which {@link Plan#run} does not look for. */
  public static SoakAnswer run(Plan plan) {
    if (!RunKind.of(plan).name().equals(SoakSetup.KIND)) {
      throw new BadInput("This plan is not a soak. Make it one with Soak.of().applyTo(plan).");
    }
    SoakAnalysis analysis = new SoakAnalysis(RunKind.of(plan).parametersAs(SoakSetup.class));
    return analysis.answer(new Run(plan).execute(analysis));
  }

  /** Counts a warning against the module that calls this. It does not fail the pass. */
  public static void warn(User user) {
    user.count(
        ModuleRun.of(user).map(moduleRun -> Fact.warnings(moduleRun.name())).orElse("warnings"));
  }

  public List<SoakModule> modules() {
    return modules;
  }

  /** Empty unless it was set. */
  public Optional<Duration> duration() {
    return Optional.ofNullable(duration);
  }

  public Soak duration(Duration time) {
    return with(soak -> soak.duration = positive("duration", time));
  }

  public Soak moduleTime(Duration time) {
    return with(soak -> soak.moduleTime = positive("module time", time));
  }

  public Soak concurrent(int modules) {
    if (modules < 1 || modules > MAX_CONCURRENT) {
      throw new BadInput(
          "%s modules cannot run at once. Give 1 to %s.".formatted(modules, MAX_CONCURRENT));
    }
    return with(soak -> soak.concurrent = modules);
  }

  public Soak reportEvery(Duration time) {
    return with(soak -> soak.reportEvery = positive("reporting interval", time));
  }

  /** How far a module may overrun its time before that is a hang. */
  public Soak hangAfter(Duration time) {
    return with(soak -> soak.hangAfter = positive("time before a hang", time));
  }

  /** The time at the start in which growth is not judged, in place of the first tenth. */
  public Soak baseline(Duration time) {
    return with(soak -> soak.baseline = positive("baseline", time));
  }

  /** A size such as {@code 512MB}, or a percentage of the available memory such as {@code 90%}. */
  public Soak memoryLimit(String limit) {
    return with(soak -> soak.memoryLimit = MemoryLimit.parse(limit));
  }

  /** Whether a hang or the memory limit stops everything for a debugger, until an interrupt. */
  public Soak freeze(boolean freeze) {
    return with(soak -> soak.freeze = freeze);
  }

  /**
   * Measures the mean time to failure, which must be shown to be at least {@code atLeast}. That may
   * be 0.
   */
  public Soak mttf(Duration atLeast) {
    return with(soak -> soak.mttf = Durations.check("mean time to failure", atLeast));
  }

  /** Tests one module alone: in short runs, in one long run, and concurrently with itself. */
  public Soak qualify(String module) {
    List<String> names = modules.stream().map(SoakModule::name).toList();
    if (!names.contains(module)) {
      throw new BadInput(
          "There is no module '%s' to qualify.%s The modules: %s."
              .formatted(Text.plain(module), Text.suggestion(module, names), Text.list(names)));
    }
    return with(soak -> soak.qualify = module);
  }

  /** Declares names that are true of this machine, for the modules' conditions. */
  public Soak has(Collection<String> names) {
    Stream<String> added = names.stream().map(name -> name.strip().toLowerCase(Locale.ROOT));
    return with(soak -> soak.has = Stream.concat(has.stream(), added).toList());
  }

  /** The plan that runs the modules. */
  public Plan plan() {
    if (modules.isEmpty()) {
      throw new BadInput("The soak has no modules. Give it some, or apply it to a plan.");
    }
    return applyTo(Plan.of(() -> user -> {}, Load.iterations(1, 1)));
  }

  /**
   * Replaces the plan's scenarios with the modules. With no modules, it monitors those scenarios
   * instead.
   */
  public Plan applyTo(Plan plan) {
    return new SoakPlanBuilder(this).plan(plan.using(this));
  }

  private static Duration positive(String what, Duration time) {
    if (Durations.check(what, time).toMillis() < 10) {
      throw new BadInput(
          "A %s of %s cannot be used. Give 10ms or more.".formatted(what, Durations.format(time)));
    }
    return time;
  }

  private Soak with(Consumer<Soak> change) {
    try {
      Soak copy = (Soak) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
