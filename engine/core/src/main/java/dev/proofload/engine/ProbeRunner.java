package dev.proofload.engine;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Threads;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.engine.schedule.PhaseTimes;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Window;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ProbeReading;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One probe's thread for the length of a run. Nothing else ever calls the probe. */
final class ProbeRunner {
  static final int MAX_GAUGES = 250;
  private static final long SECOND = 1_000_000_000;

  /** A reading that began at a time of the phase. */
  record Sample(long at, Map<String, Double> gauges, Map<String, Window> windows) {}

  /** The state of sampling in one phase. */
  static final class PhaseSampling {
    final RunningPhase phase;
    final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
    volatile boolean firstSampleTaken;
    volatile boolean loadOver;
    volatile boolean done;

    PhaseSampling(RunningPhase phase) {
      this.phase = phase;
    }
  }

  final Probe probe;
  private final Plan plan;
  private final Machine machine;
  private final Thread thread;
  private final Map<String, String> keys = new HashMap<>();
  private volatile @Nullable PhaseSampling sampling;
  private volatile @Nullable Throwable openFailure;
  private volatile boolean open;
  private volatile boolean closing;
  private volatile long busySince = NEVER;

  ProbeRunner(Probe probe, Plan plan, Machine machine) {
    this.plan = plan;
    this.probe = probe;
    this.machine = machine;
    thread = machine.newThread(Threads.PLATFORM, this::runThread);
    thread.setName("proofload-probe");
  }

  void start() {
    thread.start();
  }

  boolean open() {
    return open;
  }

  @Nullable Throwable openFailure() {
    return openFailure;
  }

  boolean alive() {
    return thread.isAlive();
  }

  /** For how long the probe has been in its current sample; 0 if it is in none. */
  long busyFor() {
    long since = busySince;
    return since == NEVER ? 0 : machine.now() - since;
  }

  PhaseSampling beginPhase(RunningPhase phase) {
    PhaseSampling next = new PhaseSampling(phase);
    sampling = next;
    wake();
    return next;
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  void close() {
    closing = true;
    if (!open || busySince != NEVER) {
      thread.interrupt();
    }
    wake();
  }

  private void runThread() {
    try {
      Probe.Sampler sampler = probe.open(plan);
      open = true;
      while (!closing) {
        PhaseSampling current = sampling;
        if (current == null || current.done || current.loadOver) {
          LockSupport.park();
        } else {
          samplePhase(current, sampler);
        }
      }
      Thread.interrupted();
      sampler.close();
    } catch (Exception | LinkageError e) {
      openFailure = e;
    }
  }

  private void samplePhase(PhaseSampling current, Probe.Sampler sampler) {
    PhaseTimes times = current.phase.times;
    read(current, sampler, 0, null, false);
    current.firstSampleTaken = true;
    while (!times.begun() && !current.loadOver && !closing) {
      LockSupport.park();
    }
    if (times.begun()) {
      sampler.begin(edges(current.phase));
    }
    for (long from = 0; !closing && !current.done; ) {
      long next = times.begun() ? times.machineTime(nextSample(current.phase)) : 0;
      while (times.begun() && machine.now() < next && !current.loadOver && !closing) {
        machine.parkUntil(next);
      }
      boolean last = current.loadOver;
      if (times.begun() && !closing && !current.done) {
        long now = times.now();
        read(
            current,
            sampler,
            now,
            current.phase.profiles.getFirst().window((from + now) / 2),
            last);
        from = now;
      }
      if (last) {
        current.done = true;
      }
    }
  }

  /** The next whole second, or the end of the warm-up, so that no sample spans that. */
  private static long nextSample(RunningPhase phase) {
    long now = phase.times.now();
    long warmup = phase.profiles.getFirst().warmup();
    return Math.min((now / SECOND + 1) * SECOND, warmup > Math.max(0, now) ? warmup : NEVER);
  }

  private static List<Probe.Edge> edges(RunningPhase phase) {
    long origin = System.nanoTime() - phase.times.now();
    LoadProfile profile = phase.profiles.getFirst();
    List<Probe.Edge> edges = new ArrayList<>();
    for (long time = 0; time < profile.end(); time = profile.windowEnd(time)) {
      edges.add(new Probe.Edge(profile.window(time), origin + time));
    }
    return edges;
  }

  private void read(
      PhaseSampling current,
      Probe.Sampler sampler,
      long at,
      @Nullable String window,
      boolean last) {
    RunningPhase phase = current.phase;
    ProbeReading reading = new ProbeReading(window == null, last);
    busySince = machine.now();
    try {
      sampler.sample(reading);
    } catch (Exception | LinkageError e) {
      phase.events.add(
          "probe " + probe.name(),
          () ->
              Event.note(
                  "The probe %s failed, so its gauges have gaps: %s"
                      .formatted(probe.name(), phase.errors.describe(e, probe.secrets()))));
    } finally {
      busySince = NEVER;
    }
    Map<String, Double> gauges = new LinkedHashMap<>();
    reading
        .gauges()
        .forEach(
            (name, value) -> {
              if (keys.size() < MAX_GAUGES || keys.containsKey(name)) {
                gauges.put(keys.computeIfAbsent(name, this::key), value);
              } else {
                phase.events.add("gauges " + probe.name(), this::tooMany);
              }
            });
    current.samples.add(
        new Sample(at, gauges, window == null ? Map.of() : reading.windows(window)));
    for (Event event : reading.events()) {
      Map<String, String> facts = new HashMap<>(event.facts());
      facts.putIfAbsent(Event.PROBE, probe.name());
      phase.events.add(new Event(event.kind(), sanitize(event.sentence()), facts));
    }
  }

  private Event tooMany() {
    return Event.note(
        "The probe %s has over %s gauges. The rest are left out."
            .formatted(probe.name(), MAX_GAUGES));
  }

  private String key(String gauge) {
    return new GaugeKey(probe.name(), Text.shorten(sanitize(gauge), 200)).key();
  }

  private String sanitize(String text) {
    return Text.plain(Redaction.ofAll(text, probe.secrets()));
  }

  /** Why it could not be opened, in a sentence with no secret. */
  String openFailureMessage() {
    Throwable cause = ErrorClassifier.causeChain(Objects.requireNonNull(openFailure)).getLast();
    return sanitize(
        openFailure instanceof BadInput mistake
            ? String.valueOf(mistake.getMessage())
            : "Cannot watch %s: %s. Check that it is there, or drop the probe."
                .formatted(
                    probe.name(),
                    Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName())));
  }
}
