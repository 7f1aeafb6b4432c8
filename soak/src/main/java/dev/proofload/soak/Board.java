package dev.proofload.soak;

import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.Finding;
import dev.proofload.spi.Instruments;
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
final class Board {
  private static final int OUTPUTS_KEPT = 10;

  final Set<Watched> watched = ConcurrentHashMap.newKeySet();
  final Supervision engine;

  /** Whether the first user is here. On several nodes, that is true of one. */
  volatile boolean first;

  private final Instruments clock;
  private final Soak soak;
  private final Set<Stint> stints = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> outputs = new ConcurrentHashMap<>();
  private final AtomicBoolean frozen = new AtomicBoolean();

  Board(Soak soak, User anyUser) {
    this.soak = soak;
    engine = Supervision.of(anyUser);
    clock = Instruments.of(anyUser);
  }

  /** Seconds since the load began. */
  double time() {
    return Math.rint((clock.now() - engine.began()) / 1e6) / 1e3;
  }

  long hangAfter() {
    return soak.hangAfter.toNanos();
  }

  void tell(Fact fact) {
    engine.tell(fact.event());
  }

  void add(Stint stint) {
    stints.add(stint);
  }

  void remove(Stint stint) {
    stints.remove(stint);
  }

  /** The oldest first. */
  List<Stint> stints() {
    return stints.stream().sorted(Comparator.comparingLong(stint -> stint.began)).toList();
  }

  List<String> beside(@Nullable Stint one) {
    return stints.stream()
        .filter(s -> !s.equals(one))
        .map(Stint::name)
        .distinct()
        .sorted()
        .toList();
  }

  /** Only a module's first good and first bad outputs are kept, so the history stays small. */
  boolean keepsOutput(String module, boolean failed) {
    return outputs.merge(failed + module, 1, Integer::sum) <= OUTPUTS_KEPT;
  }

  boolean frozen() {
    return frozen.get();
  }

  /** Holds every module as it is, if the soak is to do that. {@code culprit} may be unknown. */
  void freezeIfAsked(String why, @Nullable Stint culprit) {
    if (!soak.freeze || frozen.getAndSet(true)) {
      return;
    }
    stints.stream().flatMap(stint -> Stream.ofNullable(stint.command)).forEach(CommandRun::suspend);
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
    tell(
        new Fact.Frozen(
            now,
            "Frozen at %s because %s. %s. Ctrl-C, or kill %s, ends the soak."
                .formatted(Finding.time(now), why, how, self)));
  }
}
