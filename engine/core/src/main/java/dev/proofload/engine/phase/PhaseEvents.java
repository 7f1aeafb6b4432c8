package dev.proofload.engine.phase;

import dev.proofload.metrics.Event;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The notes, faults and facts of a phase that wait for the next interval. Thread-safe. */
public final class PhaseEvents {
  private static final int MAX_TOPICS = 100;

  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final Set<String> topics = ConcurrentHashMap.newKeySet();

  /** Keeps the first event on a topic, so that a problem that many users have is reported once. */
  public void add(String topic, Supplier<Event> event) {
    if (topics.size() < MAX_TOPICS && topics.add(topic)) {
      events.add(event.get());
    }
  }

  public void add(Event event) {
    events.add(event);
  }

  public void fault(String sentence) {
    add(sentence, () -> Event.fault(Text.plain(sentence)));
  }

  public List<Event> take() {
    return Stream.generate(events::poll).takeWhile(Objects::nonNull).toList();
  }
}
