package dev.proofload.soak;

import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.Finding;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.Supervision;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is running in one phase of a soak. Any thread may use it. */
final class SoakState {
  private static final int MAX_OUTPUTS = 10;

  final Set<MonitoredScenario> monitored = ConcurrentHashMap.newKeySet();
  final Supervision supervision;

  /** Whether user 0 runs here. In a distributed run, that is true of exactly one node. */
  volatile boolean hasFirstUser;

  private final ProtocolContext context;
  private final Soak soak;
  private final Set<ModuleRun> moduleRuns = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> outputs = new ConcurrentHashMap<>();
  private final AtomicBoolean frozen = new AtomicBoolean();

  SoakState(Soak soak, User anyUser) {
    this.soak = soak;
    supervision = Supervision.of(anyUser);
    context = ProtocolContext.of(anyUser);
  }

  /** Seconds since the load began. */
  double time() {
    return Math.rint((context.now() - supervision.loadStart()) / 1e6) / 1e3;
  }

  long hangAfter() {
    return soak.hangAfter.toNanos();
  }

  void addFact(Fact fact) {
    supervision.addEvent(fact.event());
  }

  void add(ModuleRun moduleRun) {
    moduleRuns.add(moduleRun);
  }

  void remove(ModuleRun moduleRun) {
    moduleRuns.remove(moduleRun);
  }

  /** The oldest first. */
  List<ModuleRun> moduleRuns() {
    return moduleRuns.stream()
        .sorted(Comparator.comparingLong(moduleRun -> moduleRun.began))
        .toList();
  }

  List<String> modulesBeside(@Nullable ModuleRun one) {
    return moduleRuns.stream()
        .filter(s -> !s.equals(one))
        .map(ModuleRun::name)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Only a module's first few passed and failed outputs are kept, so that the history stays small.
   */
  boolean keepsOutput(String module, boolean failed) {
    return outputs.merge(failed + module, 1, Integer::sum) <= MAX_OUTPUTS;
  }

  boolean frozen() {
    return frozen.get();
  }

  /** Freezes every module if the soak's freeze option is on. {@code culprit} is null if unknown. */
  void freezeIfAsked(String why, @Nullable ModuleRun culprit) {
    if (!soak.freeze || frozen.getAndSet(true)) {
      return;
    }
    moduleRuns.stream()
        .flatMap(moduleRun -> Stream.ofNullable(moduleRun.command))
        .forEach(CommandScenario::suspend);
    long self = ProcessHandle.current().pid();
    String how;
    if (culprit == null) {
      how = "Attach to the target now; for a JVM: jcmd PID GC.heap_dump heap.hprof";
    } else if (culprit.command != null) {
      how = "Its processes are suspended. Attach with: gdb -p " + culprit.command.pid();
    } else {
      how =
          "It is the thread 'module %s'. Look with: jcmd %s Thread.print, or attach with: jhsdb hsdb --pid %<s"
              .formatted(culprit.name(), self);
    }
    double now = time();
    addFact(
        new Fact.Frozen(
            now,
            "Frozen at %s because %s. %s. Ctrl-C, or kill %s, ends the soak."
                .formatted(Finding.time(now), why, how, self)));
  }
}
