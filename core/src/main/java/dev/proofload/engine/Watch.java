package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Threads;
import dev.proofload.figures.Event;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Reading;
import dev.proofload.figures.Window;
import dev.proofload.text.Redaction;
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
final class Watch {
  static final int MOST_GAUGES = 250;
  private static final long SECOND = 1_000_000_000;

  /** A reading that began at a time of the phase. */
  record Sample(long at, Map<String, Double> gauges, Map<String, Window> windows) {}

  /** The watch over one phase. */
  static final class Shift {
    final Phase phase;
    final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
    volatile boolean primed;
    volatile boolean over;
    volatile boolean done;

    Shift(Phase phase) {
      this.phase = phase;
    }
  }

  final Probe probe;
  private final Plan plan;
  private final Machine machine;
  private final Thread thread;
  private final Map<String, String> keys = new HashMap<>();
  private volatile @Nullable Shift shift;
  private volatile @Nullable Throwable refusal;
  private volatile boolean open;
  private volatile boolean closing;
  private volatile long busySince = NEVER;

  Watch(Probe probe, Plan plan, Machine machine) {
    this.plan = plan;
    this.probe = probe;
    this.machine = machine;
    thread = machine.newThread(Threads.PLATFORM, this::live);
    thread.setName("proofload-probe");
  }

  void start() {
    thread.start();
  }

  boolean open() {
    return open;
  }

  @Nullable Throwable refusal() {
    return refusal;
  }

  boolean alive() {
    return thread.isAlive();
  }

  /** For how long the probe has been in its current sample; 0 if it is in none. */
  long busyFor() {
    long since = busySince;
    return since == NEVER ? 0 : machine.now() - since;
  }

  Shift follow(Phase phase) {
    Shift next = new Shift(phase);
    shift = next;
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

  private void live() {
    try {
      Probe.Sampler sampler = probe.open(plan);
      open = true;
      while (!closing) {
        Shift current = shift;
        if (current == null || current.done || current.over) {
          LockSupport.park();
        } else {
          work(current, sampler);
        }
      }
      Thread.interrupted();
      sampler.close();
    } catch (Exception | LinkageError e) {
      refusal = e;
    }
  }

  private void work(Shift current, Probe.Sampler sampler) {
    Term term = current.phase.term;
    read(current, sampler, 0, null, false);
    current.primed = true;
    while (!term.begun() && !current.over && !closing) {
      LockSupport.park();
    }
    if (term.begun()) {
      sampler.begin(edges(current.phase));
    }
    for (long from = 0; !closing && !current.done; ) {
      long next = term.begun() ? term.machineTime(nextSample(current.phase)) : 0;
      while (term.begun() && machine.now() < next && !current.over && !closing) {
        machine.parkUntil(next);
      }
      boolean last = current.over;
      if (term.begun() && !closing && !current.done) {
        long now = term.now();
        read(
            current,
            sampler,
            now,
            current.phase.timelines.getFirst().window((from + now) / 2),
            last);
        from = now;
      }
      if (last) {
        current.done = true;
      }
    }
  }

  /** The next whole second, or the end of the warm-up, so that no sample spans that. */
  private static long nextSample(Phase phase) {
    long now = phase.term.now();
    long warmup = phase.timelines.getFirst().warmup();
    return Math.min((now / SECOND + 1) * SECOND, warmup > Math.max(0, now) ? warmup : NEVER);
  }

  private static List<Probe.Edge> edges(Phase phase) {
    long origin = System.nanoTime() - phase.term.now();
    Timeline timeline = phase.timelines.getFirst();
    List<Probe.Edge> edges = new ArrayList<>();
    for (long time = 0; time < timeline.end(); time = timeline.windowEnd(time)) {
      edges.add(new Probe.Edge(timeline.window(time), origin + time));
    }
    return edges;
  }

  private void read(
      Shift current, Probe.Sampler sampler, long at, @Nullable String window, boolean last) {
    Phase phase = current.phase;
    Reading reading = new Reading(window == null, last);
    busySince = machine.now();
    try {
      sampler.sample(reading);
    } catch (Exception | LinkageError e) {
      phase.tell(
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
              if (keys.size() < MOST_GAUGES || keys.containsKey(name)) {
                gauges.put(keys.computeIfAbsent(name, this::key), value);
              } else {
                phase.tell("gauges " + probe.name(), this::tooMany);
              }
            });
    current.samples.add(
        new Sample(at, gauges, window == null ? Map.of() : reading.windows(window)));
    for (Event event : reading.events()) {
      Map<String, String> facts = new HashMap<>(event.facts());
      facts.putIfAbsent(Event.PROBE, probe.name());
      phase.tell(new Event(event.kind(), safe(event.sentence()), facts));
    }
  }

  private Event tooMany() {
    return Event.note(
        "The probe %s has over %s gauges. The rest are left out."
            .formatted(probe.name(), MOST_GAUGES));
  }

  private String key(String gauge) {
    return new GaugeKey(probe.name(), Text.shorten(safe(gauge), 200)).key();
  }

  private String safe(String text) {
    return Text.plain(Redaction.ofAll(text, probe.secrets()));
  }

  /** Why it could not be opened, in a sentence with no secret. */
  String whyNot() {
    Throwable cause = Errors.chain(Objects.requireNonNull(refusal)).getLast();
    return safe(
        refusal instanceof BadInput mistake
            ? String.valueOf(mistake.getMessage())
            : "Cannot watch %s: %s. Check that it is there, or drop the probe."
                .formatted(
                    probe.name(),
                    Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName())));
  }
}
