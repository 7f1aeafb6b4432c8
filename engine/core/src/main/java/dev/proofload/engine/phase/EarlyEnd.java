package dev.proofload.engine.phase;

import dev.proofload.BadInput;
import dev.proofload.engine.schedule.PhaseTimes;
import dev.proofload.metrics.Event;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ends a phase's load before its time, and keeps the reasons. Thread-safe. */
public final class EarlyEnd {
  private final PhaseTimes times;
  private final PhaseThreads threads;
  private final PhaseEvents events;
  private final boolean haltOnInterrupt;
  private final Set<Event.Kind> kinds = ConcurrentHashMap.newKeySet();
  private final Queue<Event> stopReasons = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable BadInput> refusal = new AtomicReference<>();
  private volatile Consumer<Event> onStop = why -> {};

  EarlyEnd(PhaseTimes times, PhaseThreads threads, PhaseEvents events, boolean haltOnInterrupt) {
    this.haltOnInterrupt = haltOnInterrupt;
    this.times = times;
    this.threads = threads;
    this.events = events;
  }

  /**
   * Ends the load early. Keeps only the first reason of each kind, and returns whether it kept this
   * one.
   */
  public boolean stop(Event why) {
    boolean first = kinds.add(why.kind());
    if (first) {
      stopReasons.add(why);
      onStop.accept(why);
      events.add(why);
      if (why.kind() == Event.Kind.EXHAUSTED) {
        times.end();
      } else if (why.kind() == Event.Kind.INTERRUPTED && !haltOnInterrupt) {
        times.interrupt();
      } else {
        times.halt();
      }
      threads.wakeAll();
    }
    return first;
  }

  /** The listener gets each reason to stop at least once, including earlier ones. */
  public void whenStopped(Consumer<Event> listener) {
    onStop = listener;
    stopReasons.forEach(listener);
  }

  /** The event that says a feed ran out, if that ended the load. */
  public Optional<Event> exhaustion() {
    return stopReasons.stream().filter(why -> why.kind() == Event.Kind.EXHAUSTED).findFirst();
  }

  public void refuse(BadInput badInput) {
    refusal.compareAndSet(null, badInput);
    // The run folder gets the cause alone. The advice after it may quote the input.
    stop(Event.fault(String.valueOf(badInput.getMessage()).split("(?<=\\.) (?=[A-Z])", 2)[0]));
  }

  public Optional<BadInput> refusal() {
    return Optional.ofNullable(refusal.get());
  }
}
